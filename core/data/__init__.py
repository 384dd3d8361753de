"""Tables, and the formulas and encodings that turn their columns into features."""
