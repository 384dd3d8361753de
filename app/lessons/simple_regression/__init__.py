"""Simple regression: one input, one line."""
