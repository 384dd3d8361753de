"""A course's saved copy and its students' work outlast a new release, a new address and a host in trouble."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

from app.publish.course_file import read_course
from app.publish.project import PACKAGES, BuildError
from tests.site.bench import bench_on
from tests.site.hosting import Plain, built_site, serve
from tests.site.pad import Pad

COURSE = 'lessons = ["simple-regression"]\n[[page]]\nroute = "notes"\ntitle = "Notes"\nfile = "notes.md"'
PUT_STORAGE = """async ({ local, works, files }) => {
  const prefix = `fitlab:1:${new URL(".", location).pathname}:`;
  for (const [name, text] of Object.entries(local)) localStorage.setItem(prefix + name, text);
  const request = indexedDB.open(prefix + "workbench", 1);
  request.onupgradeneeded = () => {
    const workStore = request.result.createObjectStore("works", { keyPath: "id" });
    const fileStore = request.result.createObjectStore("files");
    for (const work of works) workStore.put(work);
    for (const [digest, text] of Object.entries(files)) fileStore.put(new Blob([text]), digest);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}"""
NOTE_WRITES = """() => {
  const { put } = Cache.prototype;
  self.written = [];
  Cache.prototype.put = function (address, response) {
    written.push(address);
    return put.call(this, address, response);
  };
}"""
UPDATE = """async () => {
  const registration = await (await navigator.serviceWorker.getRegistration()).update();
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state))
    await new Promise((resolve) => (worker.onstatechange = resolve));
}"""


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """A folder with the builds "old" and "new". The new one has other notes, and an id."""
    folder = tmp_path_factory.mktemp("releases")
    for name, more in (("old", ""), ("new", 'id = "stats-101"\n')):
        (folder / "course.toml").write_text(more + COURSE, "utf-8")
        (folder / "notes.md").write_text(f"These are the {name} notes.", "utf-8")
        built_site(folder / name, folder / "course.toml")
    return folder


@pytest.fixture
def web(releases):
    """A host that serves `release` under any folder name, with 503 for paths that match `failing`."""
    over = threading.Event()

    class Web(Plain):
        release, failing, hangs = "old", None, False

        def do_GET(self):
            if Web.hangs:
                over.wait()
            elif Web.failing and re.search(Web.failing, self.path):
                self.send_error(503)
            else:
                self.path = re.sub("^/[^/]+/", f"/{Web.release}/", self.path)
                super().do_GET()

        def end_headers(self):
            self.send_header("Cache-Control", "no-store")  # so that only the saved copy can answer
            super().end_headers()

    with serve(releases, Web) as Web.origin:
        yield Web
        over.set()


def shows(site, notes):
    site.page.goto("about:blank")
    site.page.goto(f"{site.url}#/notes")
    expect(site.page.locator("main")).to_contain_text(f"These are the {notes} notes.")


def brief_visit(site):
    site.page.goto("about:blank")
    site.page.goto(f"{site.url}#/simple-regression?embed=1&at=your-line")
    site.page.evaluate(UPDATE)


def test_the_saved_copy_stays_until_the_new_one_is_whole_and_opens_when_the_host_fails(web, new_site):
    site = new_site(f"{web.origin}/a/")
    page, save = site.page, site.page.locator("#save-offline")
    for web.failing in ("sw.js", "pages/workbench"):
        shows(site, "old")
        save.click()
        expect(page.locator("#notice")).to_contain_text("could not be saved")
        expect(save).to_have_text("Save for offline use")
    web.failing = None
    worker = site.context.service_workers[-1]
    worker.evaluate(NOTE_WRITES)
    save.click()
    expect(save).to_have_text("Saved for offline use")
    assert not [name for name in worker.evaluate("written") if "pages/workbench" in name]
    expect(page.locator("#notice")).to_be_hidden()

    web.release, web.failing = "new", "pages/notes"
    brief_visit(site)
    web.failing = "."
    shows(site, "old")

    web.failing = None
    brief_visit(site)
    web.failing = "."
    shows(site, "new")
    web.hangs = True
    shows(site, "new")
    assert site.open("simple-regression").figure("your-line").says
    site.errors = [error for error in site.errors if "503" not in error]


def test_a_course_with_an_id_takes_over_version_1_storage_and_can_then_move(web, new_site):
    site = new_site(f"{web.origin}/a/", service_workers="block")
    shows(site, "old")
    site.page.evaluate(PUT_STORAGE, json.loads((PACKAGES / "tests/fixtures/v1/storage.json").read_bytes()))
    for web.release, folder in (("old", "a"), ("new", "a"), ("new", "b")):
        site.url = f"{web.origin}/{folder}/"
        site.page.goto("about:blank")
        site.page.goto(f"{site.url}#/simple-regression?at=exercise-rss")
        assert Pad.exercise(site, "rss").code == "print('version 1')"
        assert site.page.get_attribute("html", "data-theme") == "dark"
        site.page.get_by_role("button", name="Back up my work").click()
        expect(site.page.get_by_role("dialog")).to_contain_text("code in 1 editor and 1 workbench project.")
    site.page.keyboard.press("Escape")
    assert bench_on(site.open("workbench")).weights() == pytest.approx([1, 3])


def test_an_id_is_a_plain_name(tmp_path):
    (tmp_path / "course.toml").write_text('id = "Stats: 101"', "utf-8")
    with pytest.raises(BuildError, match="id must be small letters"):
        read_course(tmp_path / "course.toml")
