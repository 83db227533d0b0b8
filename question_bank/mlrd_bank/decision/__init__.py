"""Questions on decision theory and ROC curves."""
