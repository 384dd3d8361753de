"""Keeps an assignment's hand-ins and the marker's own decisions in a folder, and in one file to pass on.

No automatic mark is stored: those are worked out afresh, so that a corrected key changes them.
"""

import hashlib
import io
import json
import math
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from app.marking.uploads import Found, read_member
from app.publish.cache import store
from core import InputError

FORMAT = "fitlab-marks"
VERSION = 1
RECORD = "marks.json"
T = TypeVar("T")


def fingerprint(value: Any) -> str:
    """Of bytes, or of JSON data. Stored marks are found by it, so it can never change."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:32]


@dataclass
class Upload:
    name: str
    content: str  # its fingerprint
    problem: str = ""
    waived: list[str] = field(default_factory=list)  # the kinds of problem that the marker has let pass
    is_aside: bool = False


@dataclass
class Mark:
    """A marker's word on one answer. Without points, the automatic mark stands."""

    points: float | None = None
    comment: str = ""
    out_of: float = 0
    changed: str = ""  # in ISO 8601, UTC
    after: str = ""  # a fingerprint of the earlier steps' code, as it was when the points were given


class Store:
    def __init__(self, folder: Path, course_id: str, route: str) -> None:
        self.folder, self.course_id, self.route = folder, course_id, route
        self.uploads: dict[str, Upload] = {}
        self.marks: dict[str, Mark] = {}
        self._stamp: tuple[int, ...] | None = None

    def refresh(self) -> None:
        """Take up what is on disk, which a second `fitlab mark` may have changed."""
        path = self.folder / RECORD
        if not path.exists():
            self.uploads, self.marks = {}, {}
            return
        status = path.stat()
        if (stamp := (status.st_mtime_ns, status.st_size, status.st_ino)) != self._stamp:
            _, self.uploads, self.marks = _parsed(path.read_bytes(), str(path))
            self._stamp = stamp

    def save(self) -> None:
        self._stamp = None  # if this fails, what is in memory must not pass for stored
        self._write(RECORD, self._record())

    def content(self, upload: Upload) -> bytes:
        return (self.folder / "files" / upload.content).read_bytes()

    def add(self, found: Iterable[Found]) -> int:
        """Returns how many were not here already."""
        before = len(self.uploads)
        for file in found:
            upload = Upload(file.name, self._keep(file.content), file.problem)
            self.uploads.setdefault(fingerprint([upload.name, upload.content]), upload)
        self.save()
        return len(self.uploads) - before

    def run(self, key: str) -> dict[str, Any] | None:
        """What the sandbox gave for some code, if it has been run."""
        path = self.folder / "runs" / key
        return json.loads(path.read_bytes()) if path.exists() else None

    def keep_run(self, key: str, reply: dict[str, Any]) -> None:
        self._write(f"runs/{key}", json.dumps(reply).encode())

    def forget_run(self, key: str) -> None:
        (self.folder / "runs" / key).unlink(missing_ok=True)

    def archive(self) -> bytes:
        files = {f"files/{upload.content}": self.content(upload) for upload in self.uploads.values()}
        return zipped({RECORD: self._record()} | files)

    def merge(self, saved: bytes) -> tuple[int, int]:
        """Add a saved file's work. Returns how many marks it brought, and how many of those replaced one."""
        try:
            archive = zipfile.ZipFile(io.BytesIO(saved))
            content = read_member(archive, RECORD)
        except (zipfile.BadZipFile, ValueError, NotImplementedError, InputError) as error:
            raise InputError("This is not a file of saved marks, or it is damaged.") from error
        owner, uploads, marks = _parsed(content, "This file")
        if owner != (self.course_id, self.route):
            raise InputError(f"These marks are for “{owner[1]}” in the course “{owner[0]}”.")
        for upload in uploads.values():
            if self._keep(read_member(archive, f"files/{upload.content}")) != upload.content:
                raise InputError("This file is damaged.")
        decided = {key: mine for key, mine in self.uploads.items() if mine.waived or mine.is_aside}
        newer = {key: mark for key, mark in marks.items() if mark.changed > self._changed(key)}
        replaced = len(newer.keys() & self.marks.keys())
        self.uploads |= uploads | decided
        self.marks |= newer
        self.save()
        return len(newer), replaced

    def _changed(self, key: str) -> str:
        return self.marks[key].changed if key in self.marks else ""

    def _keep(self, content: bytes) -> str:
        name = fingerprint(content)
        self._write(f"files/{name}", content)
        return name

    def _write(self, name: str, content: bytes) -> None:
        if not (self.folder / ".gitignore").exists():
            store(self.folder / ".gitignore", b"*\n")  # a course is often a repository, and this is private
        store(self.folder / name, content)

    def _record(self) -> bytes:
        record = {"format": FORMAT, "version": VERSION, "course": self.course_id, "assignment": self.route}
        return json.dumps(record | {"uploads": self.uploads, "marks": self.marks}, default=vars).encode()


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _parsed(content: bytes, what: str) -> tuple[tuple[str, str], dict[str, Upload], dict[str, Mark]]:
    try:
        record = json.loads(content)
        if record["format"] != FORMAT:
            raise ValueError(record["format"])
        if record["version"] <= VERSION:
            uploads = {key: _checked(Upload, each) for key, each in record["uploads"].items()}
            marks = {key: _checked(Mark, each) for key, each in record["marks"].items()}
            if not all(re.fullmatch("[0-9a-f]{32}", upload.content) for upload in uploads.values()):
                raise ValueError("a path in place of a fingerprint")
            return (record["course"], record["assignment"]), uploads, marks
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{what} is damaged, and has been left as it is.") from None
    raise InputError(f"{what} comes from a newer Fitlab. Upgrade to open it.")


def _checked(kind: type[T], values: dict[str, Any]) -> T:
    for name, value in values.items():
        if name in ("points", "out_of"):
            is_sound = (name, value) == ("points", None) or (math.isfinite(value) and value >= 0)
        else:
            is_sound = isinstance(value, {"waived": list, "is_aside": bool}.get(name, str))
        if not is_sound:
            raise TypeError(name)
    return kind(**values)
