"""The part of runner.py that runs inside Pyodide."""

import contextlib
import io
import os
import site
import sys
from pathlib import Path


def main(task):
    import pyodide_js

    for name, content in task["files"].items():
        path = Path(site.getsitepackages()[0], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for name, folder in task["mounts"].items():
        pyodide_js.mountNodeFS(f"/host/{name}", folder)
    os.chdir("/host/project")
    sys.dont_write_bytecode = True

    import numpy as np
    import pytest

    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        print(f"{sys.platform}, default integer {np.dtype(int)}")
        options = ["-q", "--capture=sys", "--tb=short", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
        code = pytest.main([*options, *task["arguments"]])
    return int(code), output.getvalue()
