"""It needs: `pip install "scikit-learn>=1.7" pandas statsmodels`

The numbers agree with the page's wherever the best fit is unique. It isn't when a line separates two
classes, when several lines tie on absolute error, or for the lasso on features that make each other up.
"""
