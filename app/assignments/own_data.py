"""An assignment's data. The same ID gives the same table on every platform and in every release."""

import hashlib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import core
from core import InputError

READING: dict[str, Any] = {"separator": ",", "decimal": ".", "skip": 0, "header": True, "summaries": False}
_DIGITS = 6  # exp and sin differ between platforms in their last digits


def normal_id(student_id: str) -> str:
    """An ID without the differences that typing it twice can make: spaces, capitals and wide letters."""
    return "".join(unicodedata.normalize("NFKC", student_id).split()).lower()


class Random(np.random.RandomState):
    """NumPy promises never to change this generator's numbers, as it may those of `default_rng`."""

    def integers(self, low: int, high: int | None = None, size: Any = None) -> Any:
        return self.randint(low, high, size, dtype=np.int64)


@dataclass(frozen=True)
class Data:
    set: str = ""
    rows: int = 0  # in each student's sample. With 0, all share the whole set
    columns: tuple[str, ...] = ()
    generator: str = ""  # a function of the assignment's public file
    seed: str = ""

    @property
    def is_own(self) -> bool:
        return bool(self.rows or self.generator)

    def shared(self) -> "core.Table":
        table = core.load(self.set)
        return table.select(self.columns) if self.columns else table

    @cached_property
    def _population(self) -> "core.Table":
        """Read once for a whole class. Only samples of it are given out."""
        return self.shared()

    def csv_for(self, student_id: str, functions: Mapping[str, Callable[..., Any]]) -> str:
        digest = hashlib.sha256(f"{self.seed}\n{normal_id(student_id)}".encode()).digest()
        rng = Random(np.frombuffer(digest, dtype="<u4"))
        if self.generator:
            table = _rounded(functions[self.generator](rng))
        else:
            whole = self._population
            table = whole.take(np.sort(rng.permutation(len(whole))[: self.rows]))
        return table.to_csv().decode("utf-8-sig")


def digest_of(text: str) -> str:
    """Tells one version of data or of questions from another. Answers store it, so it can never change."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def table_from(csv: str) -> "core.Table":
    """Keys, students' code and the workbench all read the file that the student can download."""
    return core.read_table(csv.encode(), encoding="utf-8", **READING)


def _rounded(made: Any) -> "core.Table":
    if not isinstance(made, Mapping | core.Table):
        raise InputError('A generator must return its columns by name, as in {"x": x, "y": y}.')
    table = made if isinstance(made, core.Table) else core.Table(made)
    for name in table.columns:
        if table.kind(name) == "number":
            cells = [x if x.is_integer() else float(f"{x:.{_DIGITS}g}") for x in table[name].tolist()]
            table = table.with_column(name, np.array(cells) + 0.0)  # which turns -0.0 into 0.0
    return table
