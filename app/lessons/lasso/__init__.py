"""The lasso: a price on the absolute size of the weights."""
