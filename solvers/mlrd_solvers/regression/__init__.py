"""Linear regression: least squares, ridge, the lasso, descent, and the algebra behind them."""
