"""Fitlab's algorithms, in plain Python on NumPy."""

from core.errors import InputError as InputError
from core.jobs import Job as Job
from core.jobs import run as run
from core.model import Model as Model
