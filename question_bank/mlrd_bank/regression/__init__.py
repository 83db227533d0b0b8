"""Linear regression: fitting, descent, penalties and capacity."""
