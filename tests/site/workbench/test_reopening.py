"""Work comes back as it was left: after undo, a reload, an edit to its embed, or a correction to its task."""

import base64
import gzip
import json
import zlib
from urllib.parse import parse_qs, urlencode

import pytest
from playwright.sync_api import expect

from app.workbench.state.sources import Upload
from tests.site.bench import bench_on, open_bench
from tests.site.workbench.test_keeping import slope_of, stored_counts, work_on

_PUT = """async ([record, digest, text]) => {
  const { name } = (await indexedDB.databases()).find(({ name }) => name.endsWith("workbench"));
  const database = await new Promise((end) => (indexedDB.open(name).onsuccess = (e) => end(e.target.result)));
  const transaction = database.transaction(["works", "files"], "readwrite");
  transaction.objectStore("works").put({ ...record, time: Date.now() });
  transaction.objectStore("files").put(new Blob([text]), digest);
  await new Promise((end) => (transaction.oncomplete = end));
  database.close();
}"""


def state_in(address):
    keys = {key: value for key, (value,) in parse_qs(address.partition("?")[2]).items()}
    return json.loads(keys.get("s") or zlib.decompress(base64.urlsafe_b64decode(keys["z"] + "==")))[
        "workbench"
    ]


def open_embed(site, state, **keys):
    query = urlencode({"v": 1, "embed": 1, "at": "workbench", **keys, "s": json.dumps({"workbench": state})})
    site.open().page.evaluate("hash => (location.hash = hash)", f"#/workbench?{query}")
    site.page.get_by_role("button", name="Start", exact=True).click()
    return bench_on(site)


def kinds(bench):
    return [model["kind"] for model in bench.element.evaluate("bench => bench.figure.state()")["models"]]


def test_a_links_data_its_panels_and_undo_outlast_a_reload_in_no_more_records(site):
    text = "x,pet,y\n" + "".join(f"{x},{('cat', 'dog')[x % 3 == 0]},{11 * x + 1}\n" for x in range(30))
    bench = open_bench(site, data={"file": "pets.csv", "text": text}, features=["x"], folds=3)
    bench.step("Features")
    site.page.wait_for_url(lambda url: "digest" in url)
    site.page.reload()
    bench = bench_on(site.settle())
    assert slope_of(bench) == 11

    bench.add("Ridge")
    bench.choose("Target", "pet")  # its step is still open
    assert kinds(bench) == ["logistic"]
    bench.choose("Target", "y")
    assert kinds(bench) == ["least_squares", "ridge"]
    bench.step("Data")
    work_on(bench, 12)
    counts = stored_counts(site)

    bench = bench_on(site.open("workbench"))
    site.page.wait_for_url(lambda url: "slope" in url)
    assert state_in(site.page.url)["open"] == ["more-settings", "step-data", "step-features", "step-models"]
    for _ in range(2):
        bench.click("Undo")
        assert (bench.summary("Data").inner_text(), slope_of(bench)) == ("pets.csv · 30 rows", 11)
        bench.click("Redo")
    bench.stored()
    assert stored_counts(site) == counts


def test_a_wide_file_stored_by_version_1_reopens(site):
    work_on(open_bench(site, data="iris"), 13)
    site.open()
    names = [f"x{i}" for i in range(2100)]
    rows = ([str((i + 1) * (j + 3) % 97) for j in range(2101)] for i in range(4))
    text = "\n".join(",".join(row) for row in [[*names, "y"], *rows])
    digest = Upload.of("", text.encode()).digest
    state = {
        "data": {"file": "wide.csv", "digest": digest},
        "target": "y",
        "task": "number",
        "features": names,
    }
    record = {"id": "wide", "scope": "workbench", "title": "wide.csv", "files": [digest], "running": False}
    site.page.evaluate(_PUT, [record | {"state": state | {"models": [{"kind": "ridge"}]}}, digest, text])
    bench = bench_on(site.open("workbench"))
    expect(site.page.locator("#notice")).to_be_hidden()
    assert bench.summary("Features").inner_text() == "y from x0, x1 and 2,098 more"
    work_on(open_bench(site, data="iris"), 13)  # so that the next visit is a quick one


def test_an_embeds_work_outlasts_an_edit_to_its_prompt(site):
    state = {"data": "concrete", "seed": 41}
    bench = open_embed(site, state, prompt="Fit a lien")
    bench.add("Ridge")
    bench.stored()
    bench = open_embed(site, state, prompt="Fit a line", theme="dark")
    assert kinds(bench) == ["least_squares", "ridge"]
    assert len(state_in(site.page.locator(".full-page").get_attribute("href"))["models"]) == 2
    bench.click("Open the set-up")
    assert kinds(bench) == ["least_squares"]
    assert kinds(open_embed(site, state | {"seed": 42}, prompt="Fit a line")) == ["least_squares"]


def test_kept_work_does_not_undo_a_lock(site):
    work_on(open_bench(site, data="iris"), 14)
    bench = open_embed(site, {"data": "concrete", "features": ["cement"]}, lock="data,features")
    bench.show("More settings")
    bench.toggle("Give this model its own features")
    bench.toggle("water")
    expect(bench.element.get_by_role("alert")).to_contain_text("locked here")
    assert len(bench.weights()) == 2

    bench.show("Save and open")
    bench.click("Work kept in this browser…")
    site.page.get_by_role("button", name="Open slope 14.csv").click()
    site.page.get_by_role("button", name="Start", exact=True).click()
    bench = bench_on(site)
    expect(bench.element.get_by_role("alert")).to_contain_text("Your kept work was not opened")
    assert "Concrete strength" in bench.summary("Data").inner_text()


def test_a_locked_solution_is_not_shown_after_the_last_hint(site):
    name = site.open("simple-regression").page.locator("[data-exercise]").first.get_attribute("data-exercise")
    site.page.evaluate(
        "hash => (location.hash = hash)", f"#/simple-regression?v=1&embed=1&at={name}&lock=solution"
    )
    site.page.get_by_role("button", name="Start", exact=True).click()
    hint = site.settle().page.locator("button.hint")
    while hint.is_visible():
        hint.click()
    expect(site.page.locator(".help li").last).to_be_visible()
    expect(site.page.get_by_text("Show a solution")).to_be_hidden()


def test_share_has_the_open_panels_and_previews_what_students_get(site):
    bench = open_bench(site, data="iris")
    work_on(bench, 15)
    counts = stored_counts(site)
    bench.element.get_by_role("button", name="Share").click()
    dialog = site.page.locator("dialog")
    link = dialog.get_by_role("textbox", name="Link", exact=True)
    expect(link).not_to_have_value("")
    assert "step-data" in state_in(link.input_value())["open"]
    dialog.get_by_text("Embed it in a course site").click()
    frame = site.page.frame_locator(".share-preview")
    frame.get_by_role("button", name="Start", exact=True).click()
    expect(frame.get_by_text("“slope 15.csv”, which isn't here")).to_be_visible(timeout=120_000)
    frame.get_by_role("button", name="Tune", exact=True).click()
    frame.locator("[data-kept]").wait_for()
    assert stored_counts(site) == counts
    dialog.get_by_role("button", name="Close").click()


def test_a_name_and_notes_go_in_a_link_only_when_asked_and_outlast_a_reload_and_a_bookmark(site):
    def own(address):
        return [key for key in ("student", "notes") if key in state_in(address)]

    bench = open_bench(site, data="iris", seed=41, tab="export", notes={"compare": "My own words"})
    bench.type("Your name", "Student A")
    bench.stored()
    site.page.wait_for_function("history.state.own")
    assert own(site.page.url) == []
    for come_back in (
        lambda: site.page.evaluate("dispatchEvent(new HashChangeEvent('hashchange'))"),  # as a reload does
        lambda: site.open(site.page.url.partition("#/")[2]),
    ):
        come_back()
        bench = bench_on(site)
        expect(bench.element.get_by_role("textbox", name="Your name")).to_have_value("Student A")
    bench.element.get_by_role("button", name="Share").click()
    dialog = site.page.locator("dialog")
    link = dialog.get_by_role("textbox", name="Link", exact=True)
    expect(link).not_to_have_value("")
    plain = link.input_value()
    assert own(plain) == []
    dialog.get_by_role("checkbox", name="Put my name and notes in the link").check()
    expect(link).not_to_have_value(plain)
    assert own(link.input_value()) == ["student", "notes"]
    dialog.get_by_role("button", name="Close").click()


@pytest.mark.parametrize("filling", ["{}," * 2_000_000, " " * 60_000_000], ids=["values", "bytes"])
def test_a_small_link_that_unpacks_to_a_great_deal_is_refused(site, filling):
    text = '{"workbench":{"features":[' + filling + '"x"]}}'
    site.open("?v=1&z=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("="))
    expect(site.page.locator("#notice")).to_contain_text("too large")


def test_a_corrected_task_is_offered_and_the_old_work_stays(new_site):
    site, preset = new_site(service_workers="block"), {"data": "concrete", "features": ["water"]}

    def publish(route):
        """Serves the workbench's page as that of a task, with the preset of the moment."""
        if not route.request.url.endswith(page_file):
            return route.continue_()
        content = json.loads(gzip.decompress(route.fetch().body()))
        content["figures"]["workbench"] |= {"preset": preset, "preview": None}
        return route.fulfill(body=gzip.compress(json.dumps(content).encode()))

    page_file = json.loads(site.open().page.text_content("#manifest"))["pages"]["workbench"]
    site.page.route("**/*.bin", publish)
    bench = bench_on(site.open("workbench"))
    bench.click("Tune")
    bench.stored()
    assert "changed since" not in bench_on(site.open("workbench")).element.inner_text()

    preset["features"] = ["cement"]
    bench = bench_on(site.open("workbench"))
    expect(bench.element.get_by_text("set-up has changed since you began")).to_be_visible()
    assert bench.summary("Features").inner_text().endswith("from water")
    bench.click("Open the new set-up")
    bench.stored()
    bench = bench_on(site.open("workbench"))
    assert bench.summary("Features").inner_text().endswith("from cement")
    assert "changed since" not in bench.element.inner_text()
    assert stored_counts(site) == [2, 0]
    bench.click("Undo")
    assert bench.summary("Features").inner_text().endswith("from water")
