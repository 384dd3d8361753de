"""What each speed-only route saves in the page's Python: python -m tests.benchmarks.routes [WORD ...].

A route stays only if it halves a job that would take over 100 ms there.
"""

import inspect
import sys

from tests.benchmarks import shortcuts
from tests.benchmarks.native import header, row, shown
from tests.pyodide.page_python import in_page_python

MEASURE = "\nresult = [with_and_without(SHORTCUTS[index]) for index in chosen]"

if __name__ == "__main__":
    chosen = [
        index
        for index, shortcut in enumerate(shortcuts.SHORTCUTS)
        if all(word in shortcut.name for word in sys.argv[1:])
    ]
    times = in_page_python(inspect.getsource(shortcuts) + MEASURE, chosen=chosen)
    header("Routes that exist for speed", "Route", "Rows × columns", "With it, ms", "Without, ms", "Gain")
    for index, (quick, slow) in zip(chosen, times, strict=True):
        name, rows, columns, *_ = shortcuts.SHORTCUTS[index]
        row(name, f"{rows:,} × {columns}", shown(1000 * quick), shown(1000 * slow), f"{slow / quick:.1f}×")
