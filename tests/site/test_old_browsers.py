"""The page works without what came after Safari 16.4, and tells older browsers that they are too old."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.bench import bench_on
from tests.site.hosting import Plain, serve
from tests.site.pad import Pad

AS_SAFARI_16 = """if (!globalThis.isAged) {
  globalThis.isAged = true;
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  for (const [holder, names] of [
    [Promise, "withResolvers try"], [Object, "groupBy"], [Map, "groupBy"], [RegExp, "escape"],
    [URL, "canParse parse"], [AbortSignal, "any"], [Error, "isError"], [Math, "f16round sumPrecise"],
    [Set.prototype, "union intersection difference symmetricDifference"],
    [Set.prototype, "isSubsetOf isSupersetOf isDisjointFrom"],
    [Map.prototype, "getOrInsert getOrInsertComputed"],
    [WeakMap.prototype, "getOrInsert getOrInsertComputed"],
    [iterators, "map filter take drop flatMap reduce toArray forEach some every find"],
    [Uint8Array, "fromBase64 fromHex"], [Uint8Array.prototype, "toBase64 toHex"],
    [ArrayBuffer.prototype, "transfer transferToFixedLength"], [Response, "json"],
    [Response.prototype, "bytes"], [Blob.prototype, "bytes"], [URLSearchParams.prototype, "size"],
    [WebAssembly, "Suspending promising JSTag"],
    [globalThis.Element?.prototype, "checkVisibility moveBefore"],
    [globalThis.HTMLElement?.prototype, "showPopover hidePopover togglePopover"],
    [globalThis, "Iterator Float16Array requestIdleCallback cancelIdleCallback scheduler"],
  ]) for (const name of names.split(" ")) delete holder?.[name];
  delete ReadableStream.prototype[Symbol.asyncIterator];
}
"""


class Ageing(Plain):
    """Starts every script by removing the newer functions, which no other means does in a worker."""

    def do_GET(self):
        if not self.path.endswith(".js"):
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript")
        self.end_headers()
        return self.wfile.write(AS_SAFARI_16.encode() + Path(self.translate_path(self.path)).read_bytes())


def test_figures_exercises_and_the_workbench_work_with_safari_16s_functions(new_site, site_folder):
    with serve(site_folder, Ageing) as origin:
        site = new_site(f"{origin}/")
        site.context.add_init_script(AS_SAFARI_16)  # the page's own script comes compressed
        site.open("simple-regression")
        assert site.page.workers[0].evaluate("typeof Object.groupBy") == "undefined"
        figure = site.figure("noise")
        figure.type("Sales N", 9)
        assert "These 9 sales" in figure.says
        pad = Pad.exercise(site, "rss").write("def rss(y, y_hat):\n    return np.sum((y - y_hat) ** 2)")
        assert pad.press("Check").startswith("Passed")
        bench = bench_on(site.open("workbench"))
        bench.step("Data")
        bench.upload(("mine.csv", b"x,y\n1,2\n2,3\n4,5"))
        bench.stored()
        assert "3 rows" in bench.says
        site.page.wait_for_selector("html[data-offline]")
        site.context.close()


@pytest.mark.parametrize(
    ("lacking", "advice"),
    [
        ("DecompressionStream", "too old for this page, which needs Safari 16.4"),
        ("WebAssembly", "Lockdown Mode"),
    ],
)
def test_a_browser_that_cannot_run_the_page_is_told_why(new_site, lacking, advice):
    site = new_site()
    site.context.add_init_script(f"delete window.{lacking}")
    site.page.goto(site.url)
    expect(site.page.locator("#failure")).to_contain_text(advice)
    assert site.page.get_attribute("html", "data-state") == "error"
