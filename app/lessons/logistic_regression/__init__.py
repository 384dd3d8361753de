"""The lesson on logistic regression."""
