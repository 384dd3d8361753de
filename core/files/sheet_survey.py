"""What a workbook's XML says of a sheet before it is loaded: its size, and what calamine doesn't report.

calamine makes every cell between a sheet's corners, and a copy of a text for each cell that uses it. So a
file of a few kilobytes can ask for gigabytes, and has to be measured first.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from xml.etree import ElementTree
from xml.parsers import expat

from core.data import limits
from core.errors import InputError

_MOST_UNPACKED = 5  # times the largest file
MAX_SHEET_COLUMNS = 16_384
_PIECE = 2**20
# A search is quickest when its pattern starts with a letter, so these look behind it for the word's start.
_PLACE = re.compile(rb"""r(?<!\wr)\s*+=\s*+["']([A-Za-z]++)(\d++)["'][^<>]*+(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""t(?<!\wt)\s*+=\s*+["']s["'][^<>]*+>\s*<(?:\w+:)?v>\s*(\d+)""")


@dataclass
class SheetSurvey:
    rows: int = 0
    columns: int = 0
    text: int = 0  # characters, with each repeat counted
    hidden: set[int] = field(default_factory=set)  # columns, from 0
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # column, first row, last row

    def check(self) -> None:
        if self.rows * self.columns > limits.MAX_CELLS:
            raise InputError(
                f"The sheet has more than {limits.MAX_CELLS:,} cells. Keep fewer rows or columns."
            )
        if self.text > limits.MAX_FILE_BYTES:
            raise InputError(
                f"The sheet holds more than {limits.MAX_FILE_BYTES // 2**20} MB of text. "
                "Keep fewer rows or columns."
            )


class Archive:
    """An .xlsx or .ods file. calamine loads all of an .ods at once, so that is surveyed at once."""

    def __init__(self, content: bytes) -> None:
        self.zip = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in self.zip.infolist()) > _MOST_UNPACKED * limits.MAX_FILE_BYTES:
            raise InputError("This workbook is too large once unpacked. Save the one sheet as CSV.")
        self.paths = {path.lower().replace("\\", "/"): path for path in self.zip.namelist()}
        if len(self.paths) < len(self.zip.namelist()):
            raise zipfile.BadZipFile("two parts have one name")
        for path in self.paths:  # A part that is longer than it claims fails its checksum here.
            for _ in self._pieces(path):
                pass
        self.surveys = (
            _OpenDocument(self._pieces("content.xml")).sheets if "content.xml" in self.paths else {}
        )
        if not self.surveys:
            self.parts, self.lengths = self._sheet_parts(), self._text_lengths()

    def survey(self, name: str) -> SheetSurvey:
        if name not in self.surveys:
            self.surveys[name] = self._survey(self.parts[name])
        return self.surveys[name]

    def _pieces(self, path: str) -> Iterator[bytes]:
        with self.zip.open(self.paths[path]) as file:
            yield from iter(lambda: file.read(_PIECE), b"")

    def _elements(self, path: str, name: bytes) -> Iterator[bytes]:
        """A part in pieces, each of which ends with an element of this name."""
        rest = b""
        for piece in self._pieces(path):
            text = rest + piece
            end = max(text.rfind(b"/" + name + b">"), text.rfind(b":" + name + b">"), 0)
            yield text[:end]
            rest = text[end:]
            if len(rest) > 20 * _PIECE:
                raise InputError("This workbook is too large once unpacked. Save the one sheet as CSV.")
        yield rest

    def _sheet_parts(self) -> dict[str, str]:
        links, book = (
            ElementTree.fromstring(next(self._pieces(path)))
            for path in ("xl/_rels/workbook.xml.rels", "xl/workbook.xml")
        )
        targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
        return {
            sheet.get("name", ""): "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
            for sheet in book.iterfind(".//{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }

    def _text_lengths(self) -> list[int]:
        """Of the texts that cells share."""
        lengths: list[int] = []
        size = 0
        for text in (
            self._elements("xl/sharedstrings.xml", b"si") if "xl/sharedstrings.xml" in self.paths else ()
        ):
            before, *items = re.split(rb"<(?:\w+:)?si\b", text)
            if lengths:
                lengths[-1] += len(before)
            lengths += map(len, items)
            size += len(text)
            SheetSurvey(text=size).check()
        return lengths

    def _survey(self, path: str) -> SheetSurvey:
        survey, cells = SheetSurvey(), 0
        for text in self._elements(path, b"row"):
            places = _PLACE.findall(text)
            if places:
                letters, rows = ({*map(itemgetter(i), places)} for i in (0, 1))
                survey.columns = max(survey.columns, *map(_column_number, letters))
                survey.rows = max(survey.rows, *map(int, rows))
            used = Counter(_SHARED_TEXT.findall(text))
            survey.text += sum(self.lengths[int(index)] * count for index, count in used.items())
            survey.text += max(len(text) - 100 * text.count(b"<"), 0)  # long texts in the cells themselves
            cells += text.count(b"</c>")
            for column in re.findall(rb"<(?:\w+:)?col\s[^<>]*+>", text) if b"col" in text else ():
                given = dict(re.findall(rb"""(\w+)=["'](\w+)""", column))
                if given.get(b"hidden") in (b"1", b"true"):
                    survey.hidden.update(
                        range(int(given[b"min"]) - 1, min(int(given[b"max"]), MAX_SHEET_COLUMNS))
                    )
            survey.check()
            SheetSurvey(cells, 1).check()
        return survey


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:9]))


class _OpenDocument:
    """Surveys the sheets of an .ods file, in which a row or a cell can say that it repeats."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.sheets: dict[str, SheetSurvey] = {}
        self.sheet = SheetSurvey()
        self.declared = self.row = self.column = self.text = 0
        self.rows = self.columns = 1  # how often the current ones repeat
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._characters
        for piece in pieces:
            parser.Parse(piece)
        SheetSurvey(sum(sheet.rows * sheet.columns for sheet in self.sheets.values()), 1).check()

    def _start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheet = self.sheets[given.get("table:name", "")] = SheetSurvey()
            self.declared = self.row = 0
        elif tag == "table:table-column":
            start = self.declared
            self.declared += int(given.get("table:number-columns-repeated", 1))
            if given.get("table:visibility") == "collapse":
                self.sheet.hidden.update(range(start, min(self.declared, MAX_SHEET_COLUMNS)))
        elif tag == "table:table-row":
            self.rows, self.column = int(given.get("table:number-rows-repeated", 1)), 0
            self.row += self.rows
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.columns = int(given.get("table:number-columns-repeated", 1))
            if (span := int(given.get("table:number-rows-spanned", 1))) > 1:
                self.sheet.merged.append((self.column, self.row - 1, self.row + span - 2))
            self.column += self.columns
            if any(key.startswith("office:") for key in given):
                self._count(len(given.get("office:string-value", "")))
        elif tag == "text:s":
            self._count(int(given.get("text:c", 1)))

    def _characters(self, text: str) -> None:
        if not text.isspace() or len(text) > 100:
            self._count(len(text))

    def _count(self, characters: int) -> None:
        self.text += characters * self.rows * self.columns
        sheet = self.sheet
        sheet.rows, sheet.columns, sheet.text = self.row, max(sheet.columns, self.column), self.text
        sheet.check()
