"""Students' own code, in the built site."""

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from app.publish.exercises import all_exercises, figure_id_of
from tests.site.access import violations
from tests.site.hosting import listener, serve
from tests.site.pad import Pad

RIGHT = "def rss(y, y_hat):\n    return np.sum((y - y_hat) ** 2)"
EMBED = "#/simple-regression?v=1&embed=1&at=exercise-rss"
CHECK = """async (requests) => {
  const { bundles, runtime } = JSON.parse(document.getElementById("manifest").textContent);
  const worker = new Worker(bundles.student, { type: "module" });
  const ask = (message, key) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => key in JSON.parse(data) && resolve(JSON.parse(data)[key]);
    worker.postMessage(message);
  });
  await ask({ base: new URL(".", location).href, runtime }, "started");
  const reports = [];
  for (const request of requests)
    reports.push(await ask({ text: JSON.stringify(request), megabytes: 400 }, "report"));
  worker.terminate();
  return reports;
}"""
# A busy machine must not decide how a run ends. The limit has its own test, on a clock that it moves.
NO_TIME_LIMIT = """() => {
  const real = setTimeout;
  window.setTimeout = (call, wait, ...rest) => real(call, wait === 10_000 ? 1e9 : wait, ...rest);
  return () => void (window.setTimeout = real);
}"""


def forget_work(site):
    if site.page.url.startswith(site.url):
        site.page.evaluate("localStorage.clear()")


@pytest.fixture
def pad(site):
    forget_work(site)
    page = site.open("simple-regression").page
    restore = page.evaluate_handle(NO_TIME_LIMIT)
    yield Pad.exercise(site, "rss")
    restore.evaluate("restore => restore()")
    forget_work(site)


def embedded(site, page):
    """The exercise in a tab of its own, where no Python starts unless it is needed."""
    page.goto(site.url + EMBED)
    page.get_by_role("button", name="Start", exact=True).click()
    return Pad(site, page.locator("[data-exercise]"))


def test_a_wrong_answer_is_explained_and_drawn_and_then_a_right_one_passes(site, pad):
    pad.write("def rss(y, y_hat):\n    print('<b>N</b>', len(y))\n    return ")
    site.page.keyboard.type("np.mean((y - y_hat) ** 2)")
    site.page.keyboard.press("Control+Enter")
    site.settle()
    assert "differs on this example" in pad.text(".verdict")
    assert pad.text(".printed").split() == ["line", "2", "<b>N</b>", "3"]
    assert "mean of the squares" in pad.press("Check")
    assert pad.text(".case").split() == "y [1, 4] y_hat [3, 2] Expected 8 Got 4".split()  # noqa: SIM905
    reference, yours = pad.curves()
    np.testing.assert_allclose(np.divide(reference, yours), 24)

    assert pad.write(RIGHT).press("Check").startswith("Passed")
    np.testing.assert_allclose(*pad.curves())
    assert pad.text(".standing") == "Passed"
    pad.button("Share").click()
    expect(site.page.get_by_role("textbox", name="Link")).to_have_value(
        f"{site.url}#/simple-regression?v=1&at=exercise-rss"
    )
    site.page.keyboard.press("Escape")
    assert site.page.url == f"{site.url}#/simple-regression"

    pad.write("def rss(y, y_hat):\n    print(1)\n    return y_hat[7]")
    assert pad.text(".standing") == "Edited since it passed"
    assert "IndexError" in pad.press("Run")
    assert pad.text(".at-fault").strip() == "return y_hat[7]"
    pad.button("line 3").click()
    expect(pad.editor).to_be_focused()
    handed_in = pad.download("Download all my work")
    compile(handed_in, "exercises.py", "exec")
    assert all(part in handed_in for part in ("return y_hat[7]", "#     return np.sum(", "Not started"))
    assert "1 of " in site.open("").page.inner_text(".course-tally")


def test_an_endless_loop_a_flood_and_a_memory_leak_are_stopped_and_work_goes_on(site, pad):
    loop = "print('off we go')\nwhile True: pass"
    pad.write(loop).button("Run").click()
    expect(pad.element.locator(".printed")).to_contain_text("off we go")
    assert pad.press("Stop").startswith("Stopped")
    assert pad.code == loop
    assert "printed more than" in pad.write("while True: print('again')").press("Run")
    assert "out of memory" in pad.write("a = []\nwhile True: a.append(np.ones(10 ** 6))").press("Run")
    assert pad.write(RIGHT).press("Check").startswith("Passed")
    figure = site.figure("your-line")
    figure.click("Reset")
    assert figure.readout("Your RSS") > 0


def test_code_cannot_send_anything(site, pad, tmp_path):
    heard = []
    with serve(tmp_path, listener(heard)) as other:
        assert "can't use the network" in pad.write(
            f"from urllib.request import urlopen\nurlopen('{other}/a')"
        ).press("Run")
        for name in "fetch", "XMLHttpRequest.new", "WebSocket.new":
            assert "AttributeError" in pad.write(f"import js\njs.{name}('{other}/b')").press("Run")
        with site.context.expect_console_message(lambda message: message.text == "refused"):
            script = f"import('{other}/c.js').catch(() => console.log('refused'))"
            pad.write(f'import js\njs.eval("{script}")').press("Run")
    assert heard == []
    site.errors = [error for error in site.errors if "Content Security Policy" not in error]
    site.requests = [address for address in site.requests if not address.startswith(other)]


def test_hints_come_one_at_a_time_and_all_is_open_to_the_keyboard(site, pad):
    page, starter = site.page, pad.code
    pad.button("Run").focus()
    for key in "Shift+Tab", "Tab":  # passing through the editor changes nothing
        page.keyboard.press(key)
    expect(pad.button("Run")).to_be_focused()
    for key in "Shift+Tab", "Control+End", "Tab", "Escape", "Tab":
        page.keyboard.press(key)
    expect(pad.button("Run")).to_be_focused()
    assert pad.code == starter + "    "
    hints, solution = pad.element.locator(".help li:visible"), pad.element.get_by_text("Show a solution")
    for shown, label in enumerate(["Show a hint", "Show another hint"]):
        assert (hints.count(), solution.is_visible()) == (shown, False)
        pad.button(label).press("Enter")
        expect(hints.last).to_be_focused()
    solution.click()
    assert "np.sum(residuals ** 2)" in pad.text(".solution")
    pad.write("def rss(y, y_hat):\n    print('y', 1)  # a note\n    return y[7]").press("Check")
    assert violations(page) == []


def test_code_survives_a_reload_a_fresh_start_and_a_second_tab_and_never_runs_unasked(site, pad):
    pad.write("print('first')")
    other = Pad.exercise(site, "fit-line").write("# another exercise")
    with site.context.new_page() as tab:
        twin = embedded(site, tab)
        assert twin.code == "print('first')"
        twin.editor.press("Control+End")
        tab.keyboard.insert_text("  # second")
        expect(pad.editor).to_have_text("print('first')  # second")
        tab.reload()
        tab.get_by_role("button", name="Start", exact=True).click()
        assert (twin.code, twin.text(".verdict"), tab.workers) == ("print('first')  # second", "", [])
    assert other.code == "# another exercise"

    # A tab that slept hears nothing of a change. Nor does a tab hear of what it stores itself.
    site.page.evaluate(
        """() => localStorage.setItem(Object.keys(localStorage).find((key) => key.endsWith("/rss")),
                                      JSON.stringify({ code: "# missed" }))"""
    )
    pad.write("# mine").button("Start over").click()
    assert "def rss" in pad.code
    pad.button("Earlier versions").click()
    assert site.page.locator(".version pre").all_inner_texts() == ["# mine", "# missed"]
    site.page.get_by_role("button", name="Restore: Version 2").click()
    assert pad.code == "# missed"


def test_an_embed_waits_then_works_without_storage_and_ends_a_loop_by_itself(new_site):
    site = new_site(viewport={"width": 320, "height": 900})
    site.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })"
    )
    page = site.page
    page.clock.install()
    page.goto(f"{site.url}{EMBED}&hide=hints")
    page.wait_for_selector(".canvas > *")
    assert "def rss" in page.get_by_role("textbox").input_value()
    assert [address for address in site.requests if "pyodide" in address or "/editor." in address] == []
    page.get_by_role("button", name="Start", exact=True).click()
    pad = Pad(site, page.locator("[data-exercise]"))
    expect(pad.button("Show a hint")).to_be_hidden()
    pad.write("def rss(y, y_hat):\n    print('stuck')\n    while True: pass").button("Run").click()
    assert "not saving your code" in pad.text(".unsaved")
    expect(pad.element.locator(".printed")).to_contain_text("stuck")
    page.clock.fast_forward(10_000)
    expect(pad.element.locator(".verdict")).to_contain_text("stopped after 10 seconds")
    assert "[3, 5, 4]" in pad.text(".case")
    assert "while True" in pad.download("Download all my work")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_every_solution_passes_in_the_pages_python(site, pad):
    keys = list(all_exercises())
    requests = [
        {"exercise": figure_id_of(key), "code": all_exercises()[key]["solution"], "check": True}
        for key in keys
    ]
    for key, report in zip(keys, site.page.evaluate(CHECK, requests), strict=True):
        assert report.get("passed") and report["curve"], (key, report)


def test_the_scratchpad_has_the_workbenchs_current_table(site):
    state = '{"workbench":{"data":"concrete"}}'
    pad = Pad.scratch(site.open(f"workbench?v=1&s={state}"))
    assert pad.press("Run") == "Finished."
    code = "print(len(table), len(train) + len(test), len(y) - len(train))\nfloat(np.sum(table[target]))"
    pad.write(code).press("Run")
    *counts, total = " ".join(pad.element.locator("samp").all_inner_texts()).split()
    assert counts == ["1030", "1030", "0"]
    assert float(total) == pytest.approx(core.load("concrete")[core.DATASETS["concrete"].target].sum())
    assert pad.download("Download this code") == code
    forget_work(site)
