"""A student's answers, when the instructor publishes again or the student moves to another device."""

import shutil

import pytest
from playwright.sync_api import expect

from app.assignments.hand_in import read_hand_in
from app.publish.course_file import read_course
from tests.app.assignments.courses import edit
from tests.site.bench import bench_on
from tests.site.hosting import built_site, serve
from tests.site.test_assignments import downloaded, give_id, pad_of, press, question

COURSE = """lessons = []
data = [{ name = "trees", file = "trees.csv", target = "height", features = ["girth"] }]
assignment = [
  { route = "own", title = "Own", file = "own.md" },
  { route = "shared", title = "Shared", file = "shared.md" },
]
"""
TREES = "girth,height,age\n" + "".join(f"{i},{i * i % 17}.5,{i % 7 + 10}\n" for i in range(30))
SHARED = """+++
[data]
set = "trees"
+++

```question mean
kind = "number"
points = 1
ask = "What is the mean height?"
answer = 8
```
"""
MORE = """
```question loss
points = 1
ask = "Which is least?"
choice = [{ text = "Removed" }, { text = "Squares", right = true }, { text = "Largest" }]
```

```question why
points = 1
ask = "Is it so?"
choice = [{ text = "Yes" }, { text = "No", right = true }]
```

```question tallest
kind = "code"
points = 1
ask = "Set `tallest`."
examples = ["tallest", "round(tallest)"]
solution = "tallest = core.load('trees')['height'].max()"
```

```question bench
kind = "workbench"
points = 1
ask = "Add `age`."
state = { target = "height", features = ["girth"], test = 0, models = [{ kind = "least_squares" }] }
```
"""


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    """The site before and after the instructor's changes, and the course file after them."""
    folder = tmp_path_factory.mktemp("course")
    own = SHARED.replace('"trees"', '"trees"\nrows = 25') + MORE
    for name, text in {"course.toml": COURSE, "trees.csv": TREES, "own.md": own, "shared.md": SHARED}.items():
        (folder / name).write_text(text, "utf-8")
    file = folder / "course.toml"
    before = built_site(tmp_path_factory.mktemp("before"), file)
    (folder / "trees.csv").write_text(TREES.replace(".5,", ".25,"), "utf-8")
    edit(folder / "own.md", '{ text = "Removed" }, ', "")
    edit(folder / "own.md", 'choice = [{ text = "Yes" }, { text = "No", right = true }]', 'kind = "written"')
    return before, built_site(tmp_path_factory.mktemp("after"), file), file


def test_answers_are_flagged_when_their_question_or_data_changes(terms, new_site, tmp_path):
    before, after, file = terms
    live = shutil.copytree(before, tmp_path / "live")
    with serve(live) as origin:
        site = new_site(f"{origin}/").open("own")
        page = site.page
        page.get_by_label("Your name").fill("Ada")
        give_id(site, "a1")
        question(site, "mean").get_by_role("textbox").fill("8")  # while the data is being made
        page.get_by_label("Removed").check()
        page.get_by_label("No", exact=True).check()
        assert pad_of(site, "tallest").write("tallest = 0").press("Run").startswith("It ran.")
        press(page, "Open the workbench")
        bench_on(site).pick(["girth", "age"])
        press(page, "Attach to my answer")
        expect(page.get_by_text("Attached: your settings")).to_be_visible()
        question(site.open("shared"), "mean").get_by_role("textbox").fill("8")

        shutil.copytree(after, live, dirs_exist_ok=True)
        page.reload()
        expect(page.locator(".outstanding li")).to_have_text(["Question 1 is based on older data."])
        press(page, "It still holds")
        shared = read_hand_in(downloaded(site, "Save my hand-in").read_bytes())

        site.open("own")
        expect(page.locator(".outstanding li")).to_have_text(
            [f"Question {i} is {'not answered' if i == 3 else 'based on older data'}." for i in (1, 2, 3, 5)]
        )
        expect(question(site, "loss")).to_contain_text("You had chosen “Removed”.")
        press(question(site, "loss"), "It still holds")
        press(page, "Open the workbench")
        bench_on(site)
        press(page, "Attach to my answer")
        expect(page.get_by_text("Attached: your settings")).to_be_visible()
        own = read_hand_in(downloaded(site.open("own"), "Save my hand-in").read_bytes())

    course = read_course(file)
    with course.with_its_data():
        digests = {route: assignment.digest_for("a1") for route, assignment in course.assignments.items()}
    assert shared.answers["mean"].for_data == digests["shared"]
    assert own.answers["bench"].for_data == digests["own"] != own.answers["mean"].for_data
    assert own.answers["bench"].value["features"] == ["girth", "age"]
    assert own.answers["loss"].text == "Squares" and "why" not in own.answers


def test_a_backup_fills_what_is_blank_on_another_device(terms, new_site):
    with serve(terms[0]) as origin:
        laptop, phone = (new_site(f"{origin}/").open("shared") for _ in range(2))
        for site, typed in ((laptop, "8"), (phone, "")):
            site.page.get_by_label("Your name").fill("Ada")
            question(site, "mean").get_by_role("textbox").fill("1")
            question(site, "mean").get_by_role("textbox").fill(typed)
        give_id(laptop, "a1")
        for site in (laptop, phone):
            site.page.locator("#back-up").click()
        phone.page.locator("dialog input").set_input_files(downloaded(laptop, "Download a backup"))
        expect(phone.page.get_by_label("Your student ID")).to_have_value("a1")
        expect(question(phone, "mean").locator("input")).to_have_value("8")
        expect(phone.page.get_by_text("Some answers have two versions")).to_be_hidden()
