"""Multiple regression: many features, one linear model."""
