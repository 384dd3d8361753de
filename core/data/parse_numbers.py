"""Numbers as people write them: 1,234.5 and 1.234,5, $12, (40), 7%, 3 kg, $450K, 1:05:30.

Replacing every digit by 9 turns a million cells into a handful of shapes, such as "$9,999.99". The shapes
are examined once each, and decide how the whole column is read.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from core.checks import Array

JOINT = "\0"  # between the cells of a column; a file's own are removed when it is decoded
SECONDS = "seconds"  # the unit of 1:05:30
MINUTES = "minutes (or seconds, if written m:ss)"  # the unit of 5:30

# In lower case. "None" and "-" may well be real categories, so they are gaps only among numbers and dates.
MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "?", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
MISSING_NUMBER = (
    MISSING
    | {"none", "nil", "missing", "unknown", "n.a.", "n.d.", "nd", "nat"}
    | {"-", "--", "---", "–", "—", ".", "..", "...", "…"}
    | {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞"}
)

_ZERO = "\1"  # in a shape: a lone 0 before the mark, as in 0,123, where the mark can't separate thousands
_SHAPE = str.maketrans(
    dict.fromkeys("0123456789０１２３４５６７８９", "9")
    | dict.fromkeys("\xa0\u202f\u2009\t", " ")
    | {"．": "."}
)
_GROUPING = dict.fromkeys(" \xa0\u202f\u2009\t'’")
_PLAIN = {
    ".": str.maketrans(_GROUPING | {",": None, "．": "."}),
    ",": str.maketrans(_GROUPING | {".": None, "．": None, ",": "."}),
}
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₱₦]|USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|Rs\.?|kr\.?|zł|Kč)"
_PARTS = (
    rf" *+(?P<sign>[-+−–]?) *+(?P<before>{_CURRENCY}?) *+(?P<open>\(?) *+"
    rf"(?P<inner>{_CURRENCY}?) *+(?P<second>[-−–]?)"
    r"(?P<digits>[9\x01.,](?:[9\x01.,'’ ]*[9\x01.])?(?:[eE][-+]?9+)?) *+(?P<close>\)?) *+"
    rf"(?P<after>{_CURRENCY}|%|(?:sq\.? ?|°)?[^\W\d_][^\d() ]{{0,7}}|°|) *+(?P<last>[-)]?) *+"
)
_POWERS = {"k": 3, "K": 3, "m": 6, "M": 6, "MM": 6, "mn": 6, "B": 9, "bn": 9}
_ERROR = re.compile(
    r"#[¡¿]?[^\W\d_][^\s#]{0,14}[!?]|#(n[/.]?[a-z/.]{1,3}|yok|brak|н/д)|###+"
)  # in any language
_NO_MONEY = re.compile(rf" *(?:{_CURRENCY} *[-–]+|[-–]+ *{_CURRENCY}) *")  # 0 in the accounting format
_DASH = re.compile(r" *[-–] *")
_DIGITS = {
    mark: rf"(?=[{mark}]?[9\x01])(?:[9\x01]*|9{{1,3}}{lakhs}(?:[{other}'’ ]999)+)"
    rf"(?:[{mark}]9*)?(?:[eE][-+]?9+)?"
    for mark, other, lakhs in ((".", ",", "(?:,99)*"), (",", ".", ""))
}


@dataclass(frozen=True)
class Spelling:
    """Where the digits are in cells of one shape, and the decimal marks under which they make a number."""

    digits: slice
    negative: bool
    unit: str
    marks: str
    doubtful: bool  # a different number under each mark
    power: int = 0  # of ten: 3 for the K in $450K


@dataclass(frozen=True)
class NumberFormat:
    """How the numbers of one column are written."""

    mark: str = "."
    unit: str = ""
    abbreviated: bool = False  # whether K, M and B are thousands, millions and billions, and not units
    dash_is_zero: bool = False
    bare: bool = False  # whether a number without its unit is in that unit

    def power(self, spelling: Spelling) -> int | None:
        """The power of ten that scales cells so spelled, or None if they are in another unit."""
        if self.mark not in spelling.marks:
            return None
        if self.abbreviated and spelling.unit in _POWERS:
            return _POWERS[spelling.unit]
        implied = not spelling.unit and (self.bare or is_currency(self.unit))
        if spelling.unit == self.unit or implied or (spelling.unit, self.unit) == (MINUTES, SECONDS):
            return spelling.power - 2 * (self.unit == "%")
        return None


def is_gap(cell: str) -> bool:
    """Whether a cell among numbers or dates means "no value"."""
    text = cell.strip().lower()
    return text in MISSING_NUMBER or bool(_ERROR.fullmatch(text))


@lru_cache(maxsize=4096)
def spelling_of(shape: str) -> Spelling | None:
    """How to read cells of this shape, or None if they aren't numbers."""
    if clock := re.fullmatch(r" *(9+:99(:99)?([.,]9+)?) *", shape) if len(shape) < 200 else None:
        return Spelling(
            slice(*clock.span(1)), False, SECONDS if clock[2] or clock[3] else MINUTES, ".,", False
        )
    parts = re.fullmatch(_PARTS, shape) if len(shape) < 200 else None
    if parts is None or parts["open"] + parts["close"] + parts["last"] not in ("", "()", "-"):
        return None
    digits = parts["digits"]
    marks = "".join(mark for mark in ".," if re.fullmatch(_DIGITS[mark], digits))
    signs = parts["sign"] + parts["second"] + parts["open"] + parts["last"].strip(")")
    if not marks or len(signs) > 1:
        return None
    unit = parts["before"] + parts["inner"] + parts["after"]
    money = re.fullmatch(rf"({_CURRENCY})({'|'.join(_POWERS)})|({'|'.join(_POWERS)})({_CURRENCY})", unit)
    power = 0
    if money and not is_currency(unit):
        unit, power = money[1] or money[4], _POWERS[money[2] or money[3]]
    doubtful = len(marks) == 2 and ("." in digits or "," in digits)
    if doubtful and "," in digits and parts["before"] + parts["inner"] in ("$", "£", "¥", "₹"):
        marks, doubtful = ".", False  # Nobody writes $1,234 for a dollar and a bit.
    return Spelling(slice(*parts.span("digits")), signs not in ("", "+"), unit, marks, doubtful, power)


def shapes_of(joined: str) -> list[str]:
    """The shape of each cell. It is as long as the cell."""
    return re.sub(r"0(?<![0-9.,]0)(?=[.,])", _ZERO, joined).translate(_SHAPE).split(JOINT)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, perhaps with a currency or a per cent sign."""
    spelling = spelling_of(shapes_of(cell)[0])
    return spelling is not None and (spelling.unit in ("", "%") or is_currency(spelling.unit))


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


def plain_numbers(joined: str) -> Array | None:
    """The cells as numbers, if each is one as Python writes them, or is empty, NA or ?."""
    if "_" in joined:  # Python would read 2020_01 as 202001.
        return None
    try:
        return np.array(
            ["nan" if cell in ("", "NA", "?") else cell for cell in joined.split(JOINT)], dtype=float
        )
    except ValueError:
        return None


class Survey:
    """What the shapes of a column's cells add up to."""

    def __init__(self, pieces: Iterable[str] = ()) -> None:
        self.words = 0  # cells that are neither numbers nor missing
        self.units: Counter[str] = Counter()
        self.shown: Counter[str] = Counter()  # for each decimal mark, the cells that can have no other
        self.doubtful = ""  # a cell whose value depends on the decimal mark
        self.whole = False  # whether a cell has three digits and no mark
        self.short_money = False  # whether a cell is like $450K
        self.no_money = False  # whether a cell is the accounting format's zero, $-
        self.padded_dash = False  # which is that format's zero without a currency, or else a gap
        for joined in pieces:
            self.add(joined)

    def add(self, joined: str) -> None:
        shapes = shapes_of(joined)
        for shape, count in Counter(shapes).items():
            spelling = spelling_of(shape) if "9" in shape or _ZERO in shape else None
            if spelling is None:
                zero = bool(_NO_MONEY.fullmatch(shape))
                self.no_money |= zero
                self.padded_dash |= shape.lstrip() in ("-  ", "-   ")
                self.words += 0 if zero or is_gap(shape) else count
                continue
            self.units[spelling.unit] += count
            self.short_money |= spelling.power > 0
            self.whole |= shape[spelling.digits] == "999"
            if len(spelling.marks) == 1:
                self.shown[spelling.marks] += count
            elif spelling.doubtful and not self.doubtful:
                self.doubtful = joined.split(JOINT)[shapes.index(shape)].strip()

    @property
    def mark(self) -> str | None:
        """The decimal mark that the column itself shows, if any."""
        return self.shown.most_common(1)[0][0] if self.shown else None

    @property
    def doubtful_mark(self) -> str:
        return "," if "," in self.doubtful else "." if self.doubtful else ""

    @property
    def unit(self) -> str:
        """The commonest unit, or the commonest currency if the rest of the numbers are bare."""
        if self.abbreviated:
            return ""
        if set(self.units) == {MINUTES, SECONDS}:
            return SECONDS
        units = [unit for unit, _ in self.units.most_common()] or [""]
        return units[1] if len(units) > 1 and not units[0] and is_currency(units[1]) else units[0]

    @property
    def abbreviated(self) -> bool:
        """K alone may be kelvins. Beside M or bare numbers it is thousands."""
        units = set(self.units)
        return len(units) > 1 and bool(units & {"k", "K"}) and units <= {"", *_POWERS}

    @property
    def mostly_numbers(self) -> bool:
        return self.units.total() > self.words


def read_numbers(joined: str, form: NumberFormat) -> tuple[Array, list[int]]:
    """The cells as numbers in one unit, NaN for the rest, and the positions of those that aren't gaps."""
    shapes = shapes_of(joined)
    spellings = {
        shape: (spelling, power)
        for shape in set(shapes)
        if (spelling := spelling_of(shape)) and (power := form.power(spelling)) is not None
    }
    numbers, unread = [], []
    for position, (cell, shape) in enumerate(zip(joined.split(JOINT), shapes, strict=True)):
        if shape in spellings:
            spelling, power = spellings[shape]
            size = _size(cell[spelling.digits], form.mark, power)
            numbers.append(-size if spelling.negative else size)
            if size != size:
                unread.append(position)
        elif _NO_MONEY.fullmatch(shape) or (form.dash_is_zero and _DASH.fullmatch(shape)):
            numbers.append(0.0)
        else:
            numbers.append(np.nan)
            if not is_gap(cell):
                unread.append(position)
    return np.array(numbers), unread


def _size(digits: str, mark: str, power: int) -> float:
    if ":" in digits:
        first, *rest = map(float, digits.translate({ord(","): ".", ord("．"): "."}).split(":"))
        return reduce(lambda total, part: 60 * total + part, rest, first) if max(rest) < 60 else np.nan
    digits = digits.translate(_PLAIN[mark])
    if power:  # Moving the point rounds once; multiplying would round twice.
        mantissa, _, exponent = digits.lower().partition("e")
        digits = f"{mantissa}e{int(exponent or 0) + power}"
    return float(digits)
