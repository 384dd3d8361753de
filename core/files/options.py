"""What a reader can be told about a file, and the question that it asks when it can't tell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from core.checks import check_choice, check_whole
from core.data.column import KINDS
from core.errors import InputError

DATE_ORDERS = ("day-first", "month-first", "year-first")


class Ambiguity(InputError):
    """The file can be read in more than one way. `choices` maps each way to the options that select it."""

    def __init__(self, question: str, choices: Mapping[str, dict[str, Any]]) -> None:
        super().__init__(question, choices)
        self.question, self.choices = question, dict(choices)

    def __str__(self) -> str:
        ways = (
            f"{label}: " + ", ".join(f"{name}={value!r}" for name, value in options.items())
            for label, options in self.choices.items()
        )
        return f"{self.question} ({'; '.join(ways)})"


@dataclass(frozen=True)
class Options:
    """None means "work it out from the file"."""

    separator: str | None = None  # one character; a space stands for any run of spaces and tabs
    decimal: str | None = None  # "." or ",", for numbers such as 1,234 that don't show which
    header: bool | None = None  # whether the table starts with a line of column names
    skip: int | None = None  # how many lines stand above the table
    dates: str | None = None  # one of DATE_ORDERS
    encoding: str | None = None
    sheet: str | None = None  # of a workbook
    types: Mapping[str, str] = field(default_factory=dict)  # cells that don't fit the type become missing
    missing: Sequence[str] = ()  # more texts that mean "no value", such as "-999"
    pad: bool | None = None  # whether lines with too few values end in missing ones
    merge_spellings: bool | None = None  # whether "Male" and "male" are one category
    unnamed: str = ""  # the name of a column whose heading is blank

    def __post_init__(self) -> None:
        for name in ("separator", "encoding", "sheet", "unnamed", "header", "pad", "merge_spellings"):
            value, text = getattr(self, name), name in ("separator", "encoding", "sheet", "unnamed")
            if value is not None and not isinstance(value, str if text else bool):
                raise InputError(f"{name} must be {'text' if text else 'True or False'}, not {value!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise InputError('separator must be one character, such as "," or ";".')
        if self.decimal is not None:
            check_choice(self.decimal, "decimal", (".", ","))
        if self.dates is not None:
            check_choice(self.dates, "dates", DATE_ORDERS)
        if self.skip is not None:
            check_whole(self.skip, "skip", least=0)
        if not isinstance(self.types, Mapping):
            raise InputError('types must give a type for each column\'s name, as in {"zip": "category"}.')
        for name, kind in self.types.items():
            check_choice(kind, f"The type of “{name}”", KINDS)
        if not isinstance(self.missing, list | tuple) or not all(isinstance(m, str) for m in self.missing):
            raise InputError('missing must be a list of texts, such as ["-999"].')

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        for name in given:
            check_choice(name, "An option for reading a file", [option.name for option in fields(cls)])
        return cls(**given)
