"""Lets `core.load` fetch a bundled data set from the site when it is first asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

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


def fetch_datasets_with(addresses: Mapping[str, str], download: Callable[[str], bytes]) -> None:
    core.datasets.FOLDER = RemotePath(addresses, download)  # type: ignore[assignment]
