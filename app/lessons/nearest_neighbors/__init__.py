"""Nearest neighbours: predict from the most similar rows."""
