"""An instructor's assignment: its keys, its data, and the mistakes that stop a build."""

import hashlib
import io
import threading

import numpy as np
import pytest

from app.assignments.hand_in import Answer
from app.assignments.running import agrees, outputs
from app.publish import rebuilding
from app.publish.cli import main
from app.publish.course_file import read_course
from app.publish.pages import lay_out
from app.publish.project import BuildError
from core import InputError
from tests.app.assignments.courses import edit, write_course


@pytest.fixture(scope="module")
def assignments(tmp_path_factory):
    return read_course(write_course(tmp_path_factory.mktemp("course"))).assignments


@pytest.fixture
def course(tmp_path):
    """Only the assignment on generated data, which is quick to read."""
    file = write_course(tmp_path)
    file.write_text(
        "lessons = []\n[[assignment]]" + file.read_text("utf-8").split("[[assignment]]")[2], "utf-8"
    )
    return file


def test_an_id_gives_the_same_data_in_every_release_however_it_is_typed(assignments):
    digests = {}
    for route, assignment in assignments.items():
        csv = assignment.csv_for("ab123")
        assert assignment.csv_for(" ＡB 123 ") == csv != assignment.csv_for("ab124")
        digests[route] = hashlib.sha256(csv.encode()).hexdigest()[:12]
    assert digests == {"homework-1": "194998bc5f3b", "generated": "4349ca1e356b"}


def test_a_number_is_marked_on_the_students_own_data(assignments):
    homework = assignments["homework-1"]
    price, area = np.loadtxt(io.StringIO(homework.csv_for("ada")), delimiter=",", skiprows=1).T[:2]
    slope = np.polyfit(area, price, 1)[0]

    def score(typed, student="ada"):
        return homework.score(homework.questions["slope"], student, Answer("number", typed))

    assert len(price) == 60
    assert (
        score(f"{slope + 0.49}")
        == score(f"{slope:.1f} dollars per square foot")
        == score(f"{slope * 3}/3")
        == 2
    )
    assert score(f"{slope + 0.51}") == score(f"{slope}", "bob") == 0
    with pytest.raises(InputError, match="must be a number"):
        score("about 280")


def test_a_choice_is_found_by_its_words_and_then_by_its_place(assignments):
    homework = assignments["homework-1"]
    answers = [
        (0, "The sum of the squared residuals"),
        (1, "The sum of squard residuals"),
        (1, "The largest residual"),
        (9, ""),
    ]
    scores = [homework.score(homework.questions["least-squares"], "a", Answer("choice", *a)) for a in answers]
    assert scores == [1, 1, 0, 0]


def test_a_step_runs_after_the_students_own_earlier_steps(assignments):
    homework = assignments["homework-1"]
    step = homework.questions["rss"]
    rss = "def least_rss(x, y):\n    a, b = fit(x, y)\n    y -= a + b * x\n    return sum(y**2)"

    def passed(fit):
        got = outputs(
            homework.sources(step, {"fit": fit, "rss": rss}), step.all_cases, homework.data_for("a")
        )
        return [agrees(*pair, step.tolerance) for pair in zip(got, homework.key(step, "a"), strict=True)]

    assert passed("def fit(x, y): return np.polyfit(x, y, 1)[::-1]\ndata = None\n1 / 0") == [True] * 3
    assert passed("def fit(x, y): return y.mean(), 0") == [True, False, False]
    for forged in (None, {"value": "6"}, {"value": [6]}, {"value": [[1], []]}, {"value": {}}, {"error": ""}):
        assert not agrees(forged, {"value": 6}, step.tolerance)


def test_correcting_a_key_keeps_the_edition_and_changing_a_question_does_not(course):
    def edition():
        return read_course(course).assignments["generated"].edition

    first = edition()
    edit(course.with_name("generated.md"), "7391.625", "12")
    assert edition() == first
    edit(course.with_name("generated.md"), "the lecture", "the book")
    assert edition() != first


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            ".py",
            'else "Down"',
            "else 1 / 0",
            r"key of “trend” fails for the ID .*generated.py, line 5: ZeroDiv",
        ),
        (".py", '"Down"', '"Sideways"', "must return a choice's text"),
        (".py", "def trend", "def trends", "no function “trend” in generated.py.*Did you mean “trends”"),
        ("_public.py", "rng.normal", "np.random.normal", "different data each time"),
        ("_public.py", '["y"].mean()', '["y"]', "must return one number"),
        ("_public.py", "import numpy", "import generated\nimport numpy", "can't import generated.py"),
        ("_public.py", "def mean_of_y", "def trend(d): ...\ndef mean_of_y", "students can read “trend”"),
        (".md", "points = 1\n", "", "give it points, or say practice = true"),
        (".md", "```question fixed", "```questoin fixed", "would be published, key and all"),
        (".md", "```question fixed", "```question trend", "“trend” already"),
        (".md", "```question mean", "[Keys](generated.py)\n\n```question mean", "would publish generated.py"),
        (".md", "tolerance = 0.01\n", "", "no one could type"),
        (".md", "tolerance", "tolerence", "Did you mean “tolerance”"),
        (".md", "data['y']", "data['z']", "The solution fails on centre"),
        (".md", "(x): ...", "(x): return x - np.mean(x)", "starter passes every case"),
        (".md", "data['y']", "np.array([300000, 410000]) ** 2", "overflow in a browser"),
        (".md", "hints", 'after = ["mean"]\nhints', "not a coding question above"),
        (".md", 'generator = "make"', 'set = "houses"\nrows = 99999', "rows must be from 2 to 21,612"),
    ],
)
def test_a_mistake_stops_the_build_and_says_where(course, file, old, new, message):
    edit(course.with_name(f"generated{file}"), old, new)
    with pytest.raises(BuildError, match=message):
        lay_out(read_course(course))


def test_a_marked_question_is_refused_on_an_ordinary_page(course):
    edit(course, "[[assignment]]", "[[page]]")
    with pytest.raises(BuildError, match=r"listed under \[\[assignment\]\]"):
        lay_out(read_course(course))


def test_a_sample_of_the_courses_own_file_keeps_its_dates_gaps_and_words(tmp_path):
    rows = [f"{day}.1.2020;{day},5;{'' if day % 2 else 'Süd'}" for day in range(13, 30)]
    (tmp_path / "d.csv").write_text("\n".join(["day;y;side", *rows]), "utf-8")
    (tmp_path / "a.md").write_text(
        '+++\n[data]\nset = "d"\nrows = 12\n+++\n'
        '```question a\nkind = "written"\npoints = 1\nask = "?"\n```\n'
    )
    (tmp_path / "course.toml").write_text(
        'data = [{ name = "d", file = "d.csv", target = "y", features = ["day"] }]\n'
        'assignment = [{ route = "a", title = "A", file = "a.md" }]'
    )
    course = read_course(tmp_path / "course.toml")
    with course.with_its_data():
        table = course.assignments["a"].data_for("someone")
    days = table["y"] - 0.5
    assert len(set(days)) == 12 and table.kind("day") == "date"
    assert table["side"].tolist() == ["" if day % 2 else "Süd" for day in days]
    assert table.numbers("day") == pytest.approx(2020 + (days - 1) / 366, abs=2e-3)


def test_a_site_is_not_built_into_a_folder_that_holds_keys(course):
    with pytest.raises(SystemExit, match=r"holds generated\.md and its keys"):
        main(["build", str(course), "--out", str(course.parent)])


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "homework-1.py").write_text("mine")
    with pytest.raises(SystemExit, match="exists already"):
        main(["new", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_save_is_built_and_a_mistake_in_it_leaves_the_last_site(
    course, tmp_path_factory, monkeypatch, capfd
):
    out, stop = tmp_path_factory.mktemp("served"), threading.Event()
    (out / "index.html").write_text("the last build")
    before = rebuilding.saved_files(course.parent)
    course.with_name(".generated.md.swp").write_text("an editor's own file")
    assert rebuilding.saved_files(course.parent) == before
    edit(course.with_name("generated.md"), "tolerance", "tolerancy")
    monkeypatch.setattr(rebuilding, "say", lambda words: (print(words), stop.set()))
    rebuilding.rebuild_on_save(course, out, before, stop)
    printed = capfd.readouterr()
    assert "Did you mean" in printed.err and "last good build" in printed.out
    assert (out / "index.html").read_text() == "the last build"
