import os
from pathlib import Path

import pytest
from hypothesis import settings

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow folders go first, so that neither test process is left to finish a long file alone."""
    slow = [Path(__file__).parent / name for name in ("site", "pyodide")]
    items.sort(key=lambda item: not any(map(item.path.is_relative_to, slow)))


def pytest_runtest_setup(item):
    if item.get_closest_marker("reference") and not REFERENCE.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the reference data is not in ../shared/reference")


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data with known answers, for tests marked `reference`."""
    return REFERENCE
