"""Local regression: a small weighted fit around every query."""
