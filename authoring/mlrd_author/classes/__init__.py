"""A whole class: its list of names, its private pack of sheets, and its gradebook."""
