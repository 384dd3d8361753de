"""Times the marking of a class: python -m tests.benchmarks.marking [HAND-INS]. The default is 200."""

import io
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.marking.store import zipped
from tests.app.marking.classroom import (
    FIT,
    MarkingPage,
    add_files,
    gradebook,
    hand_in,
    marking,
    starter_course,
)
from tests.site.browser import launch

# With the starter course's seven, these make ten marked questions, of which three are code.
MORE = """
```question ridge
kind = "code"
points = 3
ask = "Write `ridge(X, y, lam)`, with no intercept."
starter = "def ridge(X, y, lam): ..."
examples = ["ridge(np.eye(2), np.array([1., 2]), 1)"]
cases = ["ridge(np.column_stack([data['bedrooms'], data['bathrooms']]), data['price'], 10)"]
solution = "def ridge(X, y, lam): return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)"
```

```question weights
kind = "number"
points = 1
ask = "How many weights has a line?"
answer = 2
```

```question doubts
kind = "written"
points = 1
ask = "When would you not trust the line?"
```
"""
RIDGE = "def ridge(X, y, lam):\n    return np.linalg.inv(X.T @ X + lam * np.eye(len(X.T))) @ X.T @ y"
WATCH = """() => {
  const label = document.querySelector("#loading span");
  window.shown = new Set();
  new MutationObserver(() => shown.add(label.textContent)).observe(label, { childList: true });
}"""


def canvas_zip(workspace, count):
    """One student in a hundred has a loop that never ends, which costs the time limit twice."""
    files = {}
    for i in range(1, count + 1):
        fit = "def fit(x, y):\n    while True: pass" if i % 100 == 50 else f"{FIT}  # {i}"
        answers = {"fit": fit, "ridge": RIDGE, "weights": "2", "doubts": "Far from the data."}
        files[f"student{i}_{i}_{i}_homework-1.html"] = hand_in(workspace, f"s{i}", answers)
    return zipped(files)


def measure(folder, count):
    course = starter_course(folder)
    with course.with_name("homework-1.md").open("a", encoding="utf-8") as text:
        text.write(MORE)
    with (
        marking(course) as server,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        MarkingPage(browser, server) as site,
    ):
        submissions = canvas_zip(server.workspace, count)
        site.context.set_default_timeout(1_800_000)
        site.page.evaluate(WATCH)
        start = time.perf_counter()
        add_files(site, {"submissions.zip": submissions})
        site.settle()
        rows = gradebook(site)
        seconds = time.perf_counter() - start
        updates = site.page.evaluate("[...shown].filter((words) => words.startsWith('Marked')).length")
    for i in range(1, count + 1):
        expected = ["0", "0", "3", "2"] if i % 100 == 50 else ["3", "2", "3", "2"]
        assert [rows[f"s{i}"][name] for name in ("fit", "rss", "ridge", "slope")] == expected, rows[f"s{i}"]
    return seconds, updates


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()):
        seconds, updates = measure(Path(scratch), count)
    print("| Measure | Result |\n|---|---|")
    print(f"| {count} hand-ins of ten questions, three of them code: zip to gradebook | {seconds:.0f} s |")
    print(f"| Steps of progress shown meanwhile | {updates} |")
