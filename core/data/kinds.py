"""Changing a column's type."""

from dataclasses import replace

import numpy as np

from core.data.column import Column, finite_or_nan
from core.data.dates import decimal_years
from core.errors import InputError


def converted(column: Column, kind: str, name: str) -> Column:
    """The column as numbers, categories or dates."""
    if kind == column.kind:
        return column
    if kind == "category":
        return column.as_category()
    if column.kind == "date":
        return Column(column.numbers(name), sources=column.sources)
    column = column.as_category()
    try:
        if kind == "date":
            if not all(level[4:5] == "-" and len(level) in (7, 10, 16, 19) for level in column.levels or ()):
                raise ValueError("write dates as 2015-03-31")
            return replace(column, years=decimal_years(np.array(column.levels, dtype="datetime64[ms]")))
        numbers = np.array([*(column.levels or ()), "nan"], dtype=np.float64)
    except ValueError as error:
        raise InputError(f"“{name}” can't be read as {kind}s: {error}.") from None
    return Column(finite_or_nan(numbers)[column.values], sources=column.sources)
