"""Dates as decimal years: noon on 2 July 2015 is 2015.5. Trends are per year, and seasons have period 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array


def decimal_years(moments: NDArray[np.datetime64]) -> Array:
    """year + (time since 1 January) / (length of that year), and NaN for no date. Costs O(N)."""
    year = moments.astype("datetime64[Y]")
    start, end = year.astype("datetime64[ms]"), (year + np.timedelta64(1, "Y")).astype("datetime64[ms]")
    fraction: Any = (moments - start) / (end - start)
    return 1970 + year.astype(np.int64) + fraction


def moments_of(years: Array) -> NDArray[np.datetime64]:
    """The inverse of `decimal_years`, to the second. Outside the years 1 to 9999 there is no date."""
    known = (years >= 1) & (years < 10_000)
    years = np.where(known, years, 1970.0)
    year = (np.floor(years).astype(np.int64) - 1970).astype("datetime64[Y]")
    start, end = year.astype("datetime64[s]"), (year + np.timedelta64(1, "Y")).astype("datetime64[s]")
    seconds = np.rint(years % 1 * (end - start).astype(np.float64)).astype("timedelta64[s]")
    return np.where(known, start + seconds, np.datetime64("NaT", "s"))


def month_of(years: Array) -> Array:
    """1 for January to 12 for December."""
    moments = moments_of(years)
    return np.where(np.isnat(moments), np.nan, moments.astype("datetime64[M]").astype(np.int64) % 12 + 1)


def weekday_of(years: Array) -> Array:
    """1 for Monday to 7 for Sunday. Day 0, 1 January 1970, was a Thursday."""
    moments = moments_of(years)
    return np.where(np.isnat(moments), np.nan, (moments.astype("datetime64[D]").astype(np.int64) + 3) % 7 + 1)
