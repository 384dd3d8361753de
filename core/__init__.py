"""Fitlab's algorithms, in plain Python on NumPy."""

from core.asymmetric import Expectile as Expectile
from core.asymmetric import Quantile as Quantile
from core.errors import InputError as InputError
from core.folds import Folds as Folds
from core.folds import hold_out as hold_out
from core.folds import make_folds as make_folds
from core.jobs import Job as Job
from core.jobs import run as run
from core.lasso import Lasso as Lasso
from core.least_squares import LeastSquares as LeastSquares
from core.line import Line as Line
from core.line import fit_line as fit_line
from core.line import line_leverage as line_leverage
from core.line import rss_contours as rss_contours
from core.line import rss_surface as rss_surface
from core.losses import LOSSES as LOSSES
from core.losses import Loss as Loss
from core.losses import asymmetric_loss as asymmetric_loss
from core.losses import error_rate as error_rate
from core.losses import mae as mae
from core.losses import mse as mse
from core.losses import rmse as rmse
from core.losses import rss as rss
from core.model import Model as Model
from core.penalized import lam_grid as lam_grid
from core.ridge import Ridge as Ridge
