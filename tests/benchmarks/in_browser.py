"""The tuning and reading jobs inside the page's worker, against the peers running natively.

python -m tests.benchmarks.in_browser [WORD ...]
"""

import inspect
import json
import sys
import tempfile
import time
import warnings
from pathlib import Path

from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from tests.benchmarks import jobs
from tests.benchmarks.native import NESTED, print_races
from tests.site.browser import launch
from tests.site.driver import Site
from tests.site.hosting import built_site, serve
from tests.site.tour import python


class InBrowser:
    """A job whose call runs in the worker, which also times it: the message there and back is left out."""

    def __init__(self, site, job):
        self.site, self.job = site, job

    def __getattr__(self, name):
        return getattr(self.job, name)

    def ours(self):
        if self.job.task == "read workbook":
            python(
                self.site, f"as_xlsx = lambda X, y: bytes.fromhex('{jobs.as_xlsx(*self.job.data()).hex()}')"
            )
        python(self.site, f"call = JOBS[{jobs.JOBS.index(self.job)}].ours()")
        return self

    def __call__(self):
        return json.loads(python(self.site, "json.dumps(np.asarray(call(), dtype=float).tolist())"))

    def own_seconds(self):
        return python(self.site, "seconds(call)")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    chosen = [job for job in jobs.JOBS if all(w in job.name for w in sys.argv[1:])]
    with (
        tempfile.TemporaryDirectory() as scratch,
        serve(built_site(Path(scratch))) as origin,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        threadpool_limits(1),
    ):
        site = Site(browser, f"{origin}/").open()
        python(site, inspect.getsource(jobs) + "\nimport json")
        for kind in ("tuning", "reading"):
            if some := [InBrowser(site, job) for job in chosen if job.kind == kind]:
                print_races(f"{kind.capitalize()} in the browser", some, time.perf_counter)
        if all(word in NESTED for word in sys.argv[1:]):
            python(site, "call = houses_comparison()")
            first, later = python(site, "seconds(call)"), python(site, "median_seconds(call)")
            print(f"\nThree models tuned on the houses, then compared by nested CV: {later:.2f} s", end="")
            print(f" ({first:.2f} s the first time).")
