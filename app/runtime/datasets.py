"""Lets `core.load` fetch a bundled data set from the site when it is first asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import core.datasets


@dataclass
class RemotePath:
    """The part of `pathlib.Path` that `core.load` uses."""

    addresses: Mapping[str, str]
    download: Callable[[str], bytes]
    name: str = ""

    def __truediv__(self, name: str) -> "RemotePath":
        return replace(self, name=name)

    def read_bytes(self) -> bytes:
        return self.download(self.addresses[self.name])


def fetch_datasets_with(
    addresses: Mapping[str, str], download: Callable[[str], bytes], extra: Mapping[str, dict[str, Any]]
) -> None:
    """`extra` describes a course's own data sets."""
    core.DATASETS.update({name: core.datasets.Dataset(**about) for name, about in extra.items()})
    core.datasets.FOLDER = RemotePath(addresses, download)
