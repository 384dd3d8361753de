"""A student works an assignment, hands it in and goes on elsewhere; and practises in a lesson."""

import gzip
import json
import re

import pytest
from playwright.sync_api import expect

import core
from app.assignments.hand_in import read_hand_in
from app.publish.cache import zstd
from app.publish.course_file import read_course
from app.publish.project import PACKAGES
from tests.app.assignments.courses import ENTRY, write_course
from tests.site.access import violations
from tests.site.bench import bench_on
from tests.site.hosting import built_site, serve
from tests.site.pad import Pad

V1 = PACKAGES / "tests/fixtures/v1/hand-in.html"
FIT = "def fit(x, y):\n    return np.polyfit(x, y, 1)[::-1]"
RSS = "def least_rss(x, y):\n    a, b = fit(x, y)\n    return sum((y - a - b * x) ** 2)"
ESSAY = "No: </script><b>no house</b> has\nan area of 0."
SHARED = """+++
[data]
set = "iris"
columns = ["species"]
+++

```question kinds
kind = "written"
points = 1
ask = "Which species are there?"
```
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The assignments, the built folder and its address."""
    file = write_course(tmp_path_factory.mktemp("course"))
    (file.parent / "shared.md").write_text(SHARED, "utf-8")
    file.write_text(file.read_text("utf-8") + ENTRY.replace("generated", "shared"), "utf-8")
    folder = built_site(tmp_path_factory.mktemp("site"), file)
    with serve(folder) as origin:
        yield read_course(file).assignments, folder, f"{origin}/"


def question(site, name):
    return site.page.locator(f'[data-question="{name}"]')


def press(where, label):
    where.get_by_role("button", name=label, exact=True).click()


def downloaded(site, label):
    with site.page.expect_download() as saving:
        press(site.page, label)
    return saving.value.path()


def give_id(site, student_id):
    site.page.get_by_label("Your student ID").select_text()
    site.page.keyboard.type(student_id)
    press(site.page, "Use this ID")


def own_data(site):
    return downloaded(site, "Download my data").read_bytes().decode("utf-8-sig")


def pad_of(site, name):
    question(site, name).scroll_into_view_if_needed()
    return Pad(site, question(site, name))


def unpacked(content):
    return (gzip if content.startswith(b"\x1f\x8b") else zstd).decompress(content)


def test_no_key_is_anywhere_in_the_unpacked_build(course):
    assignments, folder, _ = course
    files = [path for path in folder.rglob("*") if path.is_file()]
    whole = b"\n".join(unpacked(p.read_bytes()) if p.suffix == ".bin" else p.read_bytes() for p in files)

    def is_published(text):
        return any(form.encode() in whole for form in {text, json.dumps(text)[1:-1]})

    secrets = ["Secret worked", "Secret feedback", "Secret mistake", "7391.625", "6204.375", "price_of_2000"]
    secrets += ["def trend", "centred @ y /", "misses @ misses", "rss_by_hand"]
    for asked in assignments["homework-1"].marked:
        secrets += filter(None, [asked.guide, *asked.cases])
    assert [secret for secret in secrets if is_published(secret)] == []
    assert all(
        map(is_published, ["def mean_of_y", "centre(data['y'])", "Which way does"])
    )  # so the search sees
    page = json.loads(gzip.decompress(next(folder.glob("assets/pages/homework-1.*")).read_bytes()))
    records = page["extras"]["questions"]
    assert records["least-squares"].keys() == {"kind", "marked", "edition", "label", "choices"}
    assert records["slope"].keys() == {"kind", "marked", "edition", "label", "unit", "tolerance"}
    assert records["fit"]["expected"] == [{"value": [1, 2]}, None]
    options = re.findall(r"<label><input type=\"radio\".*?<span>", page["html"])
    assert len(options) == 3 and len({re.sub(r"\d", "", option) for option in options}) == 1


def test_a_student_answers_every_kind_hands_in_and_changes_their_id(course, new_site):
    assignments, _, url = course
    homework, generated, _ = assignments.values()
    site = new_site(url).open("homework-1")
    page = site.page
    press(page, "Save my hand-in")
    expect(page.get_by_text("Give your name and your ID first.")).to_be_visible()
    page.get_by_label("Your name").fill("Student <One>")
    give_id(site, "AB 123")
    assert own_data(site) == homework.csv_for("ab123")

    page.get_by_label("The sum of the squared residuals").check()
    assert pad_of(site, "fit").write(FIT).press("Run").startswith("Right on the example")
    assert pad_of(site, "rss").write(RSS.replace("** 2", "** 4")).press("Run").startswith("Not yet")
    assert pad_of(site, "rss").write(RSS).press("Run").startswith("Right on the example")
    slope = f"{homework.key(homework.questions['slope'], 'ab123'):.1f}"
    question(site, "slope").get_by_role("textbox").fill(slope)
    question(site, "prediction").get_by_role("textbox").fill("lots")
    question(site, "intercept").get_by_role("textbox").fill(ESSAY)
    expect(page.locator(".outstanding li")).to_have_text(
        ["Question 5 is not a number.", "Question 7 is not answered."]
    )
    question(site, "prediction").get_by_role("textbox").fill("")

    press(page, "Open the workbench")
    bench_on(site).pick(["sqft_living", "bedrooms"])
    expect(page.get_by_text("Changes are not in your answer")).to_be_visible()
    page.get_by_role("link", name="Back to the assignment").click()
    expect(page.locator(".outstanding")).to_contain_text("Question 7 is begun, but not attached")
    press(page, "Open the workbench")
    bench = bench_on(site)
    press(page, "Attach to my answer")
    bench.site.settle()
    expect(page.get_by_text("Attached: your settings")).to_be_visible()
    press(page.locator(".wb-tabs"), "Data")  # looking around changes no answer
    bench.site.settle()
    page.get_by_role("link", name="Back to the assignment").click()
    expect(page.locator(".outstanding li")).to_have_text(["Question 5 is not answered."])
    assert violations(page) == []

    saved = downloaded(site, "Save my hand-in")
    hand_in = read_hand_in(saved.read_bytes())
    assert (hand_in.edition, hand_in.data) == (homework.edition, homework.csv_for("ab123"))
    values = {name: answer.value for name, answer in hand_in.answers.items()}
    assert values.pop("more-features")["features"] == ["sqft_living", "bedrooms"]
    assert values == {"least-squares": 1, "fit": FIT, "rss": RSS, "slope": slope, "intercept": ESSAY}
    reader = site.context.new_page()
    reader.set_content(saved.read_text("utf-8"))
    expect(reader.locator("blockquote")).to_have_text(
        ["The sum of the squared residuals", f"{slope} dollars per square foot", ESSAY]
    )
    expect(reader.frame_locator("iframe").locator("svg").first).to_be_visible()
    reader.close()

    give_id(site, "cd456")
    press(page, "Keep “AB 123”")
    expect(page.get_by_label("Your student ID")).to_have_value("AB 123")
    give_id(site, "cd456")
    press(page, "Change my ID")
    assert own_data(site) == homework.csv_for("cd456") != hand_in.data
    expect(page.get_by_text("You have made changes since you saved")).to_be_visible()
    press(question(site, "least-squares"), "It still holds")
    expect(page.locator(".outstanding li", has_text="on the data of the ID “ab123”")).to_have_count(3)
    assert read_hand_in(downloaded(site, "Save my hand-in").read_bytes()).answers["slope"].for_id == "ab123"

    site.open("generated")
    give_id(site, "ef789")
    expect(page.get_by_role("dialog")).to_contain_text("your answers in “homework-1”")
    press(page, "Keep “cd456”")
    assert own_data(site) == generated.csv_for("cd456")
    question(site, "mean").get_by_role("textbox").fill(f"{generated.data_for('cd456')['y'].mean():.2f}")
    press(question(site, "mean"), "Check")
    expect(question(site, "mean").get_by_role("status")).to_have_text("Right.")
    assert pad_of(site, "centre").write("def centre(x): return x - 2").press("Run").startswith("Right on")
    assert pad_of(site, "centre").press("Check").startswith("Not yet: 1 of 2")
    assert (
        pad_of(site, "centre")
        .write("def centre(x): return x - sum(x) / len(x)")
        .press("Check")
        .startswith("Passed")
    )


def test_a_hand_in_holds_the_set_that_all_share(course, new_site):
    site = new_site(course[2]).open("shared")
    site.page.get_by_label("Your name").fill("Student One")
    give_id(site, "a1")
    saved = downloaded(site, "Save my hand-in")
    assert read_hand_in(saved.read_bytes()).data is course[0]["shared"].csv_for("a1") is None
    site.page.set_content(saved.read_text("utf-8"))
    rows = core.read_table(site.page.locator("details pre").text_content().encode())
    assert rows["species"].tolist() == core.load("iris")["species"].tolist()


def test_a_hand_in_of_version_1_is_reopened_on_another_device(course, new_site):
    site = new_site(course[2]).open("homework-1")
    page, chooser = site.page, site.page.locator("input.reopen")
    question(site, "slope").get_by_role("textbox").fill("1")
    chooser.set_input_files({"name": "cut.html", "mimeType": "text/html", "buffer": V1.read_bytes()[:2000]})
    expect(page.get_by_text("or it is damaged. Nothing was changed.")).to_be_visible()
    chooser.set_input_files(V1)
    expect(page.get_by_role("dialog")).to_contain_text("They differ in Question 4.")
    press(page, "Use the file's")
    assert pad_of(site, "fit").code == FIT
    expect(question(site, "intercept").get_by_role("textbox")).to_have_value(ESSAY)
    before, after = (read_hand_in(path.read_bytes()) for path in (V1, downloaded(site, "Save my hand-in")))
    assert (after.name, after.id, after.data, after.answers) == (
        before.name,
        before.id,
        before.data,
        before.answers,
    )
    press(page, "Open the workbench")
    expect(bench_on(site).element.get_by_role("table", name="Weights")).to_contain_text("bedrooms")
    site.open("generated").page.locator("input.reopen").set_input_files(V1)
    expect(page.get_by_text("That is a hand-in for “Homework 1")).to_be_visible()


def test_an_embedded_assignments_workbench_stays_an_embed(course, new_site):
    site = new_site(course[2])
    page = site.page
    page.goto(f"{site.url}#/homework-1?embed=1&theme=dark&prompt=Due+soon")
    give_id(site, "ab123")
    press(page, "Open the workbench")
    bench = bench_on(site)  # with no press of Start
    expect(page.locator("#top")).to_be_hidden()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    press(page, "Attach to my answer")
    bench.site.settle()
    expect(page.get_by_text("Attached: your settings")).to_be_in_viewport()
    page.get_by_role("link", name="Back to the assignment").click()
    expect(page.get_by_text("Your work is attached")).to_be_in_viewport()
    expect(page.get_by_text("Due soon")).to_be_visible()
    expect(page.locator("#top")).to_be_hidden()


def test_practice_needs_no_python_and_its_answers_are_kept_and_backed_up(course, new_site):
    site = new_site(course[2], service_workers="block")
    page = site.page
    site.context.route("**/pyodide-wasm*", lambda route: None)  # never answered
    page.goto(f"{site.url}#/simple-regression")
    problem = question(site, "rss-by-hand")

    def residuals():
        intercept, slope = map(
            int, re.search(r"=(\d)\+(\d)x", problem.locator(".ask .katex-html").first.text_content()).groups()
        )
        rows = (row.split()[1:] for row in problem.locator(".ask tbody tr").all_inner_texts())
        return [int(y) - intercept - slope * int(x) for x, y in rows]

    def verdict(typed):
        problem.get_by_role("textbox").clear()
        problem.get_by_role("textbox").press_sequentially(typed)
        problem.get_by_role("textbox").press("Enter")
        return problem.get_by_role("status").inner_text()

    first, asked = residuals(), problem.locator(".ask").inner_text()
    assert verdict(f"{sum(first) ** 2}") == "Not quite."
    expect(problem.get_by_text("That squares the total")).to_be_visible()
    assert "could mean either" in verdict("1,500") and "Type a number" in verdict("")
    assert verdict("$1,500") == "Not quite." and verdict(f"${sum(r * r for r in first)}") == "Right."
    assert verdict(f"{2 * sum(r * r for r in first)} / 2,0") == "Right."
    press(problem, "Try new numbers")
    assert problem.locator(".ask").inner_text() != asked
    answer = sum(r * r for r in residuals())
    problem.get_by_text("Show a worked solution").click()
    expect(problem.locator(".equation .katex-html")).to_contain_text(f"={answer}.")
    problem.get_by_role("textbox").fill("12.")
    page.locator(".answer > button").first.click()

    page.reload()
    expect(problem.get_by_role("textbox")).to_have_value("12.")
    assert sum(r * r for r in residuals()) == answer
    expect(page.locator(".answer > p").first).to_be_visible()
    assert "84610973" not in page.locator("article").text_content()
    page.locator("#back-up").click()
    with page.expect_download() as saving:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    values = json.loads(saving.value.path().read_text("utf-8"))["values"]
    assert values["answer:simple-regression/rss-by-hand"]["value"] == "12."
    assert sum(name.startswith("answer:") for name in values) == 2
