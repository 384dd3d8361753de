"""From a path or bytes to text."""

import os
import re
from typing import TypeAlias

from core.data.limits import check_file_size
from core.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview

# What spreadsheets save in. A table has too few letters to tell rarer encodings from these.
ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
)
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"%PDF": "a PDF",
    rb"\x1f\x8b": "compressed",
    rb"\{\\rtf": "rich text",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[': "JSON",
}


def content_of(source: Source) -> bytes:
    """The bytes of a file that is within the limit."""
    if isinstance(source, bytes | bytearray | memoryview):
        check_file_size(len(source))
        return bytes(source)
    if not isinstance(source, str | os.PathLike) or "\n" in str(source):
        raise InputError("read_table takes a file's path or its bytes. For pasted text, pass text.encode().")
    try:
        check_file_size(os.path.getsize(source))
        with open(source, "rb") as file:
            return file.read()
    except OSError as error:
        raise InputError(f"The file “{source}” can't be opened: {error.strerror}.") from None


def decoded(content: bytes, encoding: str | None, notes: list[str]) -> str:
    """The text of a file, in the encoding given or else detected."""
    for signature, what in _OTHER_FORMATS.items():
        if re.match(signature, content[:200]):
            raise InputError(f"This file is {what}. Save the table as CSV or .xlsx.")
    if encoding is None:
        import chardet

        encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)[
            "encoding"
        ]
        if encoding is None:
            raise InputError("This file doesn't hold text. Save the table as CSV or .xlsx.")
    try:
        text = content.decode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"The file can't be read as {encoding} text. Save it as CSV in UTF-8.") from None
    if not text.isascii() and not encoding.lower().startswith("utf"):
        notes.append(f"The text is read as {encoding}. If letters look wrong, save the file as UTF-8.")
    return text.removeprefix("\ufeff").replace("\0", "").removesuffix("\x1a")
