"""Later visits start Python from a snapshot of its memory, and must give what a first visit does."""

import pytest
from playwright.sync_api import expect

from tests.site.bench import bench_on, open_bench
from tests.site.driver import Site
from tests.site.hosting import Plain, serve
from tests.site.pad import Pad
from tests.site.tour import python

SECRET = "a-name-in-my-own-file"
SAVED = """async () => {
  const cache = await caches.open("fitlab:1:/:snapshots");
  return [cache, await cache.keys()];
}"""
NAMES = f"async () => (await ({SAVED})())[1].map(({{ url }}) => url.split('/snapshots/')[1])"
HOLDS = f"""async (texts) => {{
  const [cache, keys] = await ({SAVED})();
  const read = async (key) => new TextDecoder("latin1").decode(await (await cache.match(key)).arrayBuffer());
  const contents = await Promise.all(keys.map(read));
  return texts.map((text) => contents.map((content) => content.includes(text)));
}}"""
FLIP_A_BIT = f"""async () => {{
  const [cache, [key]] = await ({SAVED})();
  const response = await cache.match(key);
  const bytes = new Uint8Array(await response.arrayBuffer());
  bytes[bytes.length - 1_000_000] ^= 1;
  await cache.put(key, new Response(bytes, response));
}}"""
ANOTHER_COURSE = "fitlab:1:/another/:snapshots"
FILL = "async (name) => (await caches.open(name)).put('/another/x', new Response(new Uint8Array(3e6)))"
DRAWS = "import random, numpy; f'{random.random()} {numpy.random.rand()}'"
MODELS = [{"kind": "lasso", "tune": "lam"}]


class Host(Plain):
    """Serves the site as it was built, or as another release."""

    release = None

    def do_GET(self):
        if self.path != "/" or not Host.release:
            return super().do_GET()
        with open(f"{self.directory}/index.html", encoding="utf-8") as file:
            page = file.read()
        page = page.replace(page.partition('"release":"')[2][:16], Host.release)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        return self.wfile.write(page.encode())


def return_to(site, route="simple-regression"):
    """Load the page anew. Returns whether its Python started from a snapshot."""
    site.page.goto("about:blank")
    site.requests.clear()
    site.open(route)
    return not any("/assets/numpy." in address for address in site.requests)


def results(site):
    noise = site.open("simple-regression").figure("noise")
    noise.type("Sales N", 17)
    layers = noise.layers(noise.element.locator("[data-plot]").first.get_attribute("data-plot"))
    houses = open_bench(site, data="houses", tab="fit").weights()  # which a snapshot has fitted already
    return layers, houses, open_bench(site, data="concrete", models=MODELS, tab="fit").weights()


def test_snapshots_give_way_to_work_and_are_not_made_where_space_is_short(new_site):
    site = new_site(service_workers="block")
    site.page.goto(f"{site.url}#/glossary")
    site.page.evaluate(FILL, ANOTHER_COURSE)
    quota = {"origin": site.page.evaluate("origin"), "quotaSize": 2_000_000}
    site.context.new_cdp_session(site.page).send("Storage.overrideQuotaForOrigin", quota)
    bench = bench_on(site.open("workbench"))
    expect(site.page.locator("html")).to_have_attribute("data-snapshots", "none")
    assert ANOTHER_COURSE in site.page.evaluate("caches.keys()")
    bench.step("Data")
    bench.upload(("mine.csv", b"x,y\n1,2\n2,3\n4,6"))
    bench.stored()
    assert ANOTHER_COURSE not in site.page.evaluate("caches.keys()")


@pytest.fixture(scope="module")
def student(browser, site_folder):
    """One who opened a file of their own and stayed until the snapshots were made, and their first results.

    The tests take turns with this profile, in order: the later ones spoil its snapshots.
    """
    with serve(site_folder, Host) as origin, Site(browser, f"{origin}/", service_workers="block") as site:
        first = results(site)
        bench = bench_on(site)
        bench.step("Data")
        bench.upload(("mine.csv", f"{SECRET},y\n1,2\n2,3\n4,5".encode()))
        bench.stored()
        site.page.wait_for_selector("html[data-snapshots=kept]")
        yield site, first
        site.check()
    Host.release = None


def test_snapshots_hold_python_and_nothing_of_the_students(student):
    site, _ = student
    assert site.page.evaluate(HOLDS, ["Part of Fitlab could not be", SECRET]) == [[True] * 2, [False] * 2]


def test_a_later_visit_gives_the_same_results_and_other_random_numbers(student):
    site, first = student
    draws = []
    for _ in range(2):
        assert return_to(site)
        draws += python(site, DRAWS).split()
    assert len(set(draws)) == 4
    assert results(site) == first


def test_the_next_python_is_kept_ready_only_while_an_editor_is_in_view(student):
    site, _ = student
    assert return_to(site)
    page = site.page
    with page.expect_worker() as starting:
        Pad.exercise(site, "rss")
    with starting.value.expect_event("close"):
        page.evaluate("scrollTo(0, 0)")

    with page.expect_worker():
        pad = Pad.exercise(site, "rss").write("np.left = 'behind'\nwhile True: pass")
    with page.expect_worker() as starting:
        pad.button("Run").click()
    pad.press("Stop")
    pad.write("import js\njs.used = True\nprint(hasattr(np, 'left'))").press("Run")
    assert "False" in pad.text(".printed")
    assert starting.value.evaluate("used")


def test_a_students_code_is_still_sealed_in_and_can_load_more_of_numpy(student):
    site, _ = student
    assert return_to(site)
    pad = Pad.exercise(site, "rss")
    pad.write("import js\nprint(hasattr(js, 'caches'), np.fft.fft([1, 2]).real)").press("Run")
    assert "False [ 3. -1.]" in pad.text(".printed")
    assert not any("/assets/numpy." in address for address in site.requests)


def test_a_damaged_snapshot_is_dropped_and_python_starts_without_it(student):
    site, first = student
    site.page.evaluate(FLIP_A_BIT)
    assert not return_to(site)
    assert [name.split("/")[1] for name in site.page.evaluate(NAMES)] == ["student"]
    assert results(site) == first


def test_another_release_neither_uses_nor_keeps_this_ones(student):
    site, _ = student
    Host.release = "0123456789abcdef"
    assert site.page.evaluate(NAMES)
    return_to(site)
    site.requests.clear()
    Pad.exercise(site, "rss").write("print(2 * 3)").press("Run")
    assert any("/assets/numpy." in address for address in site.requests)
    assert all(name.startswith(Host.release) for name in site.page.evaluate(NAMES))
