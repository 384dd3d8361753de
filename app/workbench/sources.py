"""Where a project's rows come from."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import core
from core import InputError, Job, Table


@dataclass(frozen=True)
class Bundled:
    name: str

    @property
    def title(self) -> str:
        return core.DATASETS[self.name].title

    def reading(self) -> Job[Table]:
        return core.loading(self.name)

    def dump(self) -> Any:
        return self.name


@dataclass(frozen=True)
class Upload:
    """A student's file. It is known by its digest, so that a state can name it without holding it."""

    name: str
    digest: str
    content: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, name: str, content: bytes) -> "Upload":
        return cls(name, hashlib.sha256(content).hexdigest()[:32], content)

    @property
    def title(self) -> str:
        return self.name

    def reading(self) -> Job[Table]:
        return core.reading_table(self.content)

    def dump(self) -> Any:
        return {"file": self.name, "content": base64.b64encode(self.content).decode()}


Source: TypeAlias = Bundled | Upload


def load_source(raw: Any) -> Source:
    """Check the "data" entry of a state."""
    if isinstance(raw, str) and raw in core.DATASETS:
        return Bundled(raw)
    if isinstance(raw, Mapping) and isinstance(raw.get("text"), str):
        return Upload.of(str(raw.get("file")), raw["text"].encode())
    raise InputError(f"There is no data set “{str(raw)[:40]}”. Choose from: {', '.join(core.DATASETS)}.")
