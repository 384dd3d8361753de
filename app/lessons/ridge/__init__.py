"""Ridge regression: a price on the squared size of the weights."""
