"""Problems with two weights, small enough to check by hand."""

import numpy as np

# A row is a house: floor area in thousands of square feet, then bathrooms. Prices are in $100,000s.
H = np.array([[1.0, 2.0], [2.0, 1.0]])
PRICES = np.array([5.0, 7.0])
ENDS = (-1.0, 4.0)
RISES = (0.4, 2, 6, 14, 28, 50)
