"""Numbers as people read and type them."""

import math
import re

from app.widgets.html import Html, h
from core import InputError

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}((,\d{3}){2,}(\.\d*)?|,\d{3}\.\d*)")


def fmt(value: float, digits: int = 3) -> str:
    """Round for reading: 0.0123, 4.57, 540,088, 2.75 × 10¹⁴. Whole digits are kept below a billion."""
    value = float(value)
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif value == 0:
        text = "0"
    elif not 1e-4 <= abs(value) < 1e9:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g} × 10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    else:
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
        text = f"{value:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    return text.replace("-", "−")


def dollars(thousands: float) -> str:
    """An amount given in thousands of dollars, to three digits: $250, −$46,000."""
    amount = round(float(f"{1000 * thousands:.3g}"))
    return f"{'−' if amount < 0 else ''}${fmt(abs(amount))}"


def amount(value: float, unit: str, digits: int = 3) -> str:
    """A rounded number with its unit, which is plural unless the number reads as 1: 1 mile, 0.5 miles."""
    text = fmt(value, digits)
    return f"{text} {unit}{'' if text in ('1', '−1') else 's'}"


def chance(p: float, digits: int = 3) -> str:
    """A probability from a model that is never certain, so that rounding must not make it 1."""
    text = fmt(p, digits)
    return f"more than 0.{'9' * digits}" if text == "1" else text


def number(value: float, digits: int = 3) -> Html:
    """A rounded number that carries its full precision, shown on hover."""
    exact = repr(float(value)) if math.isfinite(value) else None
    return h("data", fmt(value, digits), value=exact or "", title=exact)


def typed(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    short = f"{value:g}"
    return short if float(short) == value else repr(float(value)).removesuffix(".0")


def parse_number(raw: object, label: str) -> float:
    """Read what a student typed, such as `7e-12`, `0,5` or `−3`."""
    text = str(raw).strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"{label}: type {text.replace(',', '')} or {text.replace(',', '.')}; {text} could mean either."
        )
    try:
        value = float(text.replace(",", "" if _GROUPED.fullmatch(text) else "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{label} must be a number, such as 2.5 or 7e-12, not “{text[:40]}”.")
    return value
