"""How good is a model? Training, true and test error."""
