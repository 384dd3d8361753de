"""Fitlab's algorithms, in plain Python on NumPy."""

from core.errors import InputError as InputError
from core.jobs import Job as Job
from core.jobs import run as run
from core.lasso import Lasso as Lasso
from core.least_squares import LeastSquares as LeastSquares
from core.model import Model as Model
from core.penalized import lam_grid as lam_grid
from core.ridge import Ridge as Ridge
