"""The workbench keeps work in the browser, and never at the cost of other work."""

import json
import re
import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.site.bench import bench_on, open_bench


def line(slope):
    rows = "".join(f"{x},{slope * x + 1}\n" for x in range(20))
    return f"slope {slope}.csv", f"x,y\n{rows}".encode()


def work_on(bench, slope):
    bench.step("Data")
    bench.upload(line(slope))
    bench.click("Fit")
    bench.stored()


def stored_counts(site):
    """Of records, and of files."""
    return site.page.evaluate(
        """async () => {
          const { name } = (await indexedDB.databases()).find(({ name }) => name.endsWith("workbench"));
          const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
          const transaction = (await done(indexedDB.open(name))).transaction(["works", "files"]);
          return Promise.all(["works", "files"].map((store) => done(transaction.objectStore(store).count())));
        }"""
    )


def run_for_ever(bench):
    bench.add("Gradient descent", {"Most iterations": 5, "Tolerance": 0, "Step η": 1e-12})
    box = bench.element.get_by_role("textbox", name="Most iterations")
    box.fill(str(10**8))
    box.press("Enter")
    bench.element.get_by_role("button", name="Run it anyway").first.click()
    bench.element.get_by_role("progressbar").wait_for()
    bench.stored()


def slope_of(bench):
    return round(bench.weights()[1], 6)


def test_a_note_is_kept_while_it_is_being_typed_and_undone_as_one_step(new_site):
    site = new_site()
    bench = bench_on(site.open("workbench"))
    bench.click("Export")
    box = site.page.get_by_label("Your introduction")
    box.press_sequentially("Prices rise.")
    box.blur()
    box.press("End")
    box.press_sequentially(" So do")
    site.page.wait_for_timeout(1000)
    box.press_sequentially(" their errors.")
    site.settle()
    bench.stored()
    site.page.reload()
    bench = bench_on(site.settle())
    expect(box).to_have_value("Prices rise. So do their errors.")
    assert "Prices" not in site.page.url
    for before in ("Prices rise.", ""):
        bench.click("Undo")
        expect(box).to_have_value(before)


def hold_back_python(site):
    """Inputs no longer reach it, as when it is busy, until the function that this returns is called."""
    post = site.page.evaluate_handle("() => Worker.prototype.postMessage")
    site.page.evaluate("() => void (Worker.prototype.postMessage = () => {})")
    return lambda: post.evaluate("(post) => void (Worker.prototype.postMessage = post)")


def test_a_note_that_python_has_yet_to_see_outlasts_a_reload_and_leaving_the_page(new_site):
    site = new_site()
    bench_on(site.open("workbench")).show("Add a note for the report")
    box = site.page.get_by_label("Your note on")
    hold_back_python(site)
    box.press_sequentially("Prices rise.")
    site.page.reload()
    bench = bench_on(site.settle())
    bench.show(re.compile("Your note: Prices rise."))
    bench.stored()

    let_go = hold_back_python(site)
    box.press("End")
    box.press_sequentially(" Slowly.")
    let_go()
    bench = bench_on(site.open("glossary").open("workbench"))
    expect(box).to_have_value("Prices rise. Slowly.")

    bench.click("Undo")
    bench.stored()
    site.page.reload()
    bench_on(site.settle())
    expect(box).to_have_value("Prices rise.")


def test_the_first_rows_take_a_line_each(site):
    rows = open_bench(site, tab="data").element.get_by_role("table", name="The first rows").locator("tr")
    heights = rows.evaluate_all("rows => rows.map((row) => row.offsetHeight)")
    assert max(heights) < 1.2 * heights[0]


def test_work_survives_reloads_links_and_other_tabs_until_it_is_cleared(new_site):
    site = new_site()
    bench = bench_on(site.open("workbench"))
    work_on(bench, 2)
    site.page.reload()
    assert slope_of(bench_on(site.settle())) == 2

    first, site.page = site.page, site.context.new_page()
    bench = bench_on(site.open("workbench"))
    assert slope_of(bench) == 2
    work_on(bench, 3)
    first.close()

    bench = open_bench(site, data="concrete")
    assert "Concrete strength" in bench.summary("Data").inner_text()
    bench = bench_on(site.open("workbench"))
    assert slope_of(bench) == 3

    bench.show("Save and open")
    bench.click("Work kept in this browser…")
    site.page.get_by_role("button", name="Open slope 2.csv").click()
    expect(bench.summary("Data")).to_have_text("slope 2.csv · 20 rows")
    assert slope_of(bench_on(site.settle())) == 2

    bench.show("Save and open")
    bench.click("Work kept in this browser…")
    for label in ("Delete slope 3.csv", "Really delete slope 3.csv"):
        site.page.get_by_role("button", name=label).click()
    expect(site.page.locator(".wb-kept li")).to_have_count(1)
    expect(site.page.locator("dialog :focus")).to_have_count(1)
    for label in ("Delete all of it", "Really delete"):
        site.page.get_by_role("button", name=label).click()
    expect(bench.summary("Data")).to_have_text("King County house sales · 21,613 rows")
    assert stored_counts(site) == [0, 0]


def test_a_reload_from_a_slow_host_straight_after_a_change_keeps_the_change(new_site):
    site = new_site(service_workers="block")
    bench = bench_on(site.open("workbench"))
    bench.step("Data")
    bench.upload(line(2))
    site.page.wait_for_url("**/#/workbench?*")
    site.page.route(site.url, lambda route: (time.sleep(1.5), route.continue_()))
    bench.element.evaluate("b => b.addEventListener('fitlab:drawn', () => location.reload(), { once: true })")
    with site.page.expect_event("load"):
        bench.element.get_by_role("button", name="Fit", exact=True).click(no_wait_after=True)
    bench = bench_on(site.settle())
    expect(bench.element.get_by_role("button", name="Fit", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    assert slope_of(bench) == 2


def test_a_reload_before_the_page_has_started_stays_on_that_page(new_site):
    site = new_site()
    site.open("glossary").page.goto("about:blank")
    site.page.add_init_script("if (!window.name) (window.name = 'reloaded'), location.reload()")
    site.page.goto(f"{site.url}#/workbench", wait_until="commit")
    expect(site.page.locator(".workbench")).to_be_visible()


def test_a_job_that_was_running_when_the_page_went_is_not_run_again(new_site):
    site = new_site()
    bench = open_bench(site, data="concrete")
    run_for_ever(bench)
    site.page.reload()
    bench = bench_on(site.settle())
    assert "has not been run again" in bench.element.inner_text()
    bench.type("Most iterations", 5)
    bench.click("Resume")
    assert len(bench.weights()) == 9


def test_a_failed_save_is_announced_and_the_download_reopens(site):
    bench = open_bench(site)
    site.page.evaluate(
        """() => {
          const { put } = IDBObjectStore.prototype;
          globalThis.mend = () => (IDBObjectStore.prototype.put = put);
          IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };
        }"""
    )
    try:
        bench.step("Data")
        bench.upload(line(4))
        expect(bench.element.get_by_role("alert")).to_contain_text("could not store your work")
        saved = bench.download("Download a project file")
    finally:
        site.page.evaluate("void mend()")

    bench = open_bench(site)
    bench.show("Save and open")
    bench.upload(("mine.fitlab", saved), "Open a project file…")
    bench.click("Fit")
    assert slope_of(bench) == 4
    site.page.keyboard.press("Control+z")
    expect(bench.summary("Data")).to_have_text("King County house sales · 21,613 rows")


def test_an_embed_keeps_work_of_its_own(site):
    bench = open_bench(site)
    work_on(bench, 5)
    embed = "workbench?" + urlencode(
        {"v": 1, "embed": 1, "s": json.dumps({"workbench": {"data": "concrete"}})}
    )

    def open_embed():
        site.page.evaluate("hash => (location.hash = hash)", f"#/{embed}")
        site.page.get_by_role("button", name="Start", exact=True).click()
        return bench_on(site)

    bench = open_embed()
    assert "Concrete strength" in bench.summary("Data").inner_text()
    work_on(bench, 6)
    assert slope_of(bench_on(site.open("workbench"))) == 5
    assert slope_of(open_embed()) == 6

    bench = bench_on(site.open("workbench"))
    bench.show("Save and open")
    bench.click("Work kept in this browser…")
    site.page.get_by_role("button", name="Open slope 6.csv").click()
    expect(bench.summary("Data")).to_have_text("slope 6.csv · 20 rows")
    bench_on(site.settle()).type("Degree", 2)
    bench.stored()
    assert open_embed().weights() == pytest.approx([1, 6])


def test_a_look_at_other_data_leaves_the_work_stored(site):
    bench = open_bench(site)
    work_on(bench, 7)
    bench.choose("Data set", "Draw points")
    bench.show("Save and open")
    bench.click("Work kept in this browser…")
    site.page.get_by_role("button", name="Open slope 7.csv").click()
    expect(bench.summary("Data")).to_have_text("slope 7.csv · 20 rows")
    assert slope_of(bench_on(site.settle())) == 7


def test_without_locks_a_visit_goes_on_with_its_record_unless_another_tab_holds_it(site):
    def record_after(bench, degree):
        bench.type("Degree", degree)
        bench.stored()
        return site.page.evaluate("history.state.work")

    site.open().page.evaluate(  # as over plain HTTP
        "void Object.defineProperty(navigator, 'locks', { value: undefined, configurable: true })"
    )
    try:
        first = record_after(open_bench(site, data="concrete"), 2)
        marks = site.page.evaluate("Object.entries(localStorage)")
        assert record_after(bench_on(site.open("workbench")), 3) == first
        site.open().page.evaluate("marks => marks.forEach((mark) => localStorage.setItem(...mark))", marks)
        assert record_after(bench_on(site.open("workbench")), 4) != first
    finally:
        site.open().page.evaluate("void delete navigator.locks")


def test_a_link_followed_while_work_is_being_saved_wins_and_keeps_its_address(new_site):
    site = new_site(service_workers="block")
    bench = open_bench(site, data="concrete")
    held = []
    site.page.route("**/*.bin", lambda route: held.append(route))
    link = "#/workbench?" + urlencode({"v": 1, "s": json.dumps({"workbench": {"data": "houses"}})})
    bench.element.evaluate(
        "(bench, to) => bench.addEventListener('fitlab:keep', () => (location.hash = to), { once: true })",
        link,
    )
    bench.element.get_by_role("checkbox", name="Full precision").click()
    bench.stored()
    for route in held:
        route.continue_()
    site.page.unroute("**/*.bin")
    assert "21,613 rows" in bench_on(site.settle()).element.inner_text()
    assert site.page.url.endswith(link)


def test_work_that_is_deleted_during_a_job_stays_deleted(new_site):
    site = new_site()
    bench = open_bench(site)
    work_on(bench, 2)
    bench.show("Save and open")
    run_for_ever(bench)
    for label in ("Work kept in this browser…", "Delete all of it", "Really delete"):
        site.page.get_by_role("button", name=label).click()
    expect(bench.summary("Data")).to_contain_text("King County")
    assert stored_counts(site.settle()) == [0, 0]


def test_work_is_stored_again_after_the_browser_closes_the_database(site):
    bench = open_bench(site)
    site.page.evaluate(
        """() => {
          const { transaction } = IDBDatabase.prototype;
          IDBDatabase.prototype.transaction = function (...options) {
            IDBDatabase.prototype.transaction = transaction;
            this.close();
            return this.transaction(...options);
          };
        }"""
    )
    work_on(bench, 8)
    assert slope_of(bench_on(site.open("workbench"))) == 8


def test_a_return_to_the_workbench_waits_for_the_saves_of_the_last_visit(site):
    bench = open_bench(site)
    work_on(bench, 9)
    site.page.evaluate(  # a slow disk, which is busy until the next page asks what is stored
        """async () => {
          const { name } = (await indexedDB.databases()).find(({ name }) => name.endsWith("workbench"));
          const database = await new Promise((end) => {
            indexedDB.open(name).onsuccess = ({ target }) => end(target.result);
          });
          const works = database.transaction("works", "readwrite").objectStore("works");
          let until = Infinity;
          addEventListener("fitlab:removed", () => (until = performance.now() + 300), { once: true });
          const occupy = () => performance.now() < until && (works.count().onsuccess = occupy);
          occupy();
        }"""
    )
    for degree in (2, 3, 4):
        bench.type("Degree", degree)
    assert len(bench_on(site.open("workbench")).weights()) == 5
