import subprocess
import sys
from types import ModuleType

import pytest

import core
from app.publish.lazy_core import lazily
from app.publish.project import PACKAGES

ALONE = """
import importlib, pathlib, sys, types
for path in pathlib.Path("core").rglob("[a-z]*.py"):
    for name in [name for name in sys.modules if name.split(".")[0] == "core"]:
        del sys.modules[name]
    sys.modules["core"] = types.ModuleType("core")
    sys.modules["core"].__path__ = ["core"]
    importlib.import_module(".".join(path.with_suffix("").parts))
    print(path)
"""


def test_the_pages_core_has_every_public_name_and_no_other():
    lazy = ModuleType("core")
    exec(lazily((PACKAGES / "core/__init__.py").read_bytes()), vars(lazy))
    public = {k: v for k, v in vars(core).items() if k[0] != "_" and not isinstance(v, ModuleType)}
    assert "Ridge" not in vars(lazy)
    assert {name: getattr(lazy, name) for name in dir(lazy)} == public
    assert lazy.losses is core.losses
    with pytest.raises(AttributeError, match="no attribute 'Rigde'"):
        _ = lazy.Rigde


def test_any_module_of_core_can_be_the_first_imported():
    done = subprocess.run([sys.executable, "-c", ALONE], cwd=PACKAGES, capture_output=True, text=True)
    assert done.stderr == ""
    assert "ridge.py" in done.stdout
