"""The lesson on the perceptron."""
