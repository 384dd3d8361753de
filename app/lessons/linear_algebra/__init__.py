"""Linear algebra: the matrix arithmetic that regression is written in."""
