"""Likelihood: why least squares squares."""
