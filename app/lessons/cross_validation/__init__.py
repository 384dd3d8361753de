"""Letting every row take a turn at being held out."""
