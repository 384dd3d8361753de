"""Marking, through the actions that the page calls. The tests' own code stands in for the sandbox."""

import io
import json
import zipfile
from http.client import HTTPConnection

import pytest

from app.assignments.marked_run import run
from app.marking import uploads
from app.marking.actions import act
from app.marking.store import zipped
from app.marking.uploads import Sender, sender_of, unpack
from app.marking.workspace import Workspace
from app.publish.project import PACKAGES
from core import InputError
from tests.app.marking.classroom import FIT, edit, hand_in, marking, rows_of, starter_course

V1 = PACKAGES / "tests/fixtures/v1/homework-1.fitlab-marks"
DEEP = f'[{{"value": {"[" * 900}{"]" * 900}}}, 0, 0, 0]'
WIDE = json.dumps([{"value": ["x" * 10**6, *[0] * 10**5]}, 0, 0, 0])


class Marker:
    def __init__(self, file):
        self.file, self.workspace, self.requests = file, Workspace(file, 20), []

    def do(self, action, body=b"", **values):
        return act(self.workspace, action, values, json.dumps(body) if isinstance(body, dict) else body)

    def add(self, student_id, answers=(), file=None, **changes):
        content = hand_in(self.workspace, student_id, answers, **changes)
        self.do("upload", content, name=file or f"{student_id}.html")
        return content

    def key(self, name):
        return next(
            key for key, upload in self.workspace.session("").store.uploads.items() if upload.name == name
        )

    def mark(self, name, question, **given):
        self.do("mark", {"file": self.key(name), "question": question, **given})

    def rows(self):
        for file in self.do("view")["waiting"]:
            for job in self.do("check", file=file):
                self.requests.append(job["request"])
                self.do("ran", {"outputs": run(job["request"])}, file=file, key=job["key"])
        return {row["File"]: row for row in rows_of(self.do("download", what="gradebook"))}


@pytest.fixture
def marker(tmp_path):
    return Marker(starter_course(tmp_path / "course"))


def cells(row, *names):
    return [row[name] for name in names]


def test_marks_come_from_the_answers_and_the_id_alone(marker):
    right = marker.add("a1")
    slope = json.loads(right[right.index(b"{") : right.rindex(b"}") + 1])["answers"]["slope"]["value"]
    flat = "def fit(x, y):\n    return 3.25, 0"
    marker.add("b2", {"slope": slope, "least-squares": 0, "fit": flat, "prediction": "lots"}, score=15)
    marker.mark("a1.html", "intercept", points="1.5")
    a, b = marker.rows().values()
    assert cells(a, "Total", "Status", "fit", "rss", "slope", "more-features") == [
        "11.5",
        "Marked",
        "3",
        "2",
        "2",
        "0",
    ]
    assert cells(b, "Total", "least-squares", "fit", "rss", "slope", "prediction") == [
        "",
        "0",
        "1.5",
        "0",
        "0",
        "",
    ]
    assert b["Status"] == "To mark: prediction, intercept"
    assert len(marker.requests) == 4 and not any(
        "centred" in sent or "misses" in sent for sent in marker.requests
    )
    results = {row["Question"]: row for row in rows_of(marker.do("download", what="results"))}
    assert cells(results["fit"], "Mean", "Full points", "Some points") == ["2.25", "1", "1"]
    assert cells(results["intercept"], "Mean", "Not marked") == ["1.5", "1"]
    assert cells(results["more-features"], "No points", "Not answered") == ["0", "2"]


@pytest.mark.parametrize(
    "outputs", ["[" * 100_000, "[]", '{"points": 3}', "[1, true, null, {}]", DEEP, WIDE], ids=len
)
def test_whatever_the_sandbox_says_earns_nothing_unless_it_is_right(marker, outputs):
    marker.add("a1", {"rss": None})
    file = marker.key("a1.html")
    with pytest.raises(InputError, match="yet to run"):
        marker.do("download", what="gradebook")
    marker.do("ran", {"outputs": outputs}, file=file, key=marker.do("check", file=file)[0]["key"])
    assert marker.rows()["a1.html"]["fit"] == "0"


def test_files_with_problems_are_listed_without_a_mark_until_the_marker_decides(marker):
    marker.do("upload", marker.add("a1")[:-40], name="cut.html")
    marker.add("a1", file="a1 (1).html")
    marker.add("b2", file="first.html")
    marker.add("B 2", {"least-squares": 0}, file="second.html")
    marker.add("c3", version=2)
    marker.add("g7", {"more-features": {"a": json.loads("[" * 100 + "]" * 100)}})
    marker.add("d4", assignment={"route": "homework-1", "edition": "older"})
    marker.add("e5", course={"id": "another"})
    marker.add("f6", data="price\n1\n")
    rows = marker.rows()
    assert rows.pop("a1.html")["fit"] == "3"
    assert {name: row["Status"].split(":")[0].removeprefix("Not marked. ") for name, row in rows.items()} == {
        "cut.html": "Can't be read",
        "g7.html": "Can't be read",
        "first.html": "Duplicate",
        "second.html": "Duplicate",
        "c3.html": "From a newer Fitlab",
        "d4.html": "For another version of the questions",
        "e5.html": "For another assignment",
        "f6.html": "Worked on other data",
    }
    assert {cell for row in rows.values() for cell in cells(row, "Total", "fit", "more-features")} == {""}
    assert all(name in marker.do("view")["html"] for name in [*rows, "a1 (1).html"])

    marker.do("decide", {"file": marker.key("second.html"), "decision": "duplicate"})
    marker.do("decide", {"problem": "edition", "decision": "edition"})
    rows = marker.rows()
    assert "first.html" not in rows
    assert (rows["second.html"]["least-squares"], rows["d4.html"]["slope"]) == ("0", "2")


def test_a_corrected_key_marks_everyone_again_and_keeps_manual_marks(marker):
    keys = marker.file.with_name("homework-1.py")
    edit(keys, ".slope\n", ".slope * 2\n")
    marker.add("a1")
    marker.add("b2")
    marker.mark("b2.html", "slope", points="1")
    assert [row["slope"] for row in marker.rows().values()] == ["0", "1"]
    edit(keys, ".slope * 2\n", ".slope +\n")
    with pytest.raises(InputError, match="can't be read"):
        marker.rows()
    total = marker.workspace.session("").assignment.data_for("a1")["price"].sum()
    failing = f".slope + 0 / int(data['price'].sum() - {total})\n"  # for this student alone
    edit(keys, ".slope +\n", failing)
    assert [row["slope"] for row in marker.rows().values()] == ["", "1"]
    edit(keys, failing, ".slope\n")
    assert [row["slope"] for row in marker.rows().values()] == ["2", "1"]
    assert len(marker.requests) == 4  # no code ran twice
    edit(marker.file.with_name("homework-1.md"), "points = 2", "points = 0.5")
    assert "To look at: slope" in marker.rows()["b2.html"]["Status"]


def test_a_mark_follows_its_answer_into_a_later_file_unless_that_has_changed(marker):
    marker.add("a1")
    marker.mark("a1.html", "intercept", points="2")
    marker.mark("a1.html", "fit", points="0")
    marker.add("a1", {"fit": FIT + "\n"}, file="later.html")
    marker.do("decide", {"file": marker.key("later.html"), "decision": "duplicate"})
    assert cells(marker.rows()["later.html"], "intercept", "fit") == ["2", "3"]
    for typed in ("3", "-1", "nan", "two"):
        with pytest.raises(InputError, match="from 0 to 2"):
            marker.mark("later.html", "intercept", points=typed)


def test_two_markers_work_is_stored_saved_and_joined(marker, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    for path in marker.file.parent.glob("*.*"):
        (other / path.name).write_bytes(path.read_bytes())
    second = Marker(other / "course.toml")
    for student_id in ("a1", "b2"):
        marker.add(student_id)
        marker.mark(f"{student_id}.html", "intercept", points="1", comment="Say why.")
    first_saved = marker.do("download", what="marks")
    second.do("reopen", first_saved)
    old = {"question": "intercept", "old_comment": "Say why.", "old_points": "1"}
    second.do("revise", old | {"points": "0.5"})
    marker.mark("b2.html", "intercept", points="2")
    assert "1 of them replaced" in marker.do("reopen", second.do("download", what="marks"))
    marker.do("reopen", first_saved)
    assert [row["intercept"] for row in Marker(marker.file).rows().values()] == ["0.5", "2"]

    record = json.loads(zipfile.ZipFile(io.BytesIO(first_saved)).read("marks.json"))
    for changes, words in (
        ({"version": 2}, "newer"),
        ({"assignment": "x"}, "are for"),
        ({"marks": 1}, "damaged"),
    ):
        with pytest.raises(InputError, match=words):
            marker.do("reopen", zipped({"marks.json": json.dumps(record | changes).encode()}))
    marker.do("upload", first_saved, name="sent by a student.zip")
    assert marker.rows()["marks.json"]["Status"].startswith("Not marked. Can't be read")


def test_marks_saved_by_version_1_open_whole(marker):
    edit(marker.file, marker.workspace.course.id, "fixture")
    marker = Marker(marker.file)
    marker.do("reopen", V1.read_bytes())
    (row,) = marker.rows().values()
    assert cells(row, "ID", "intercept", "slope", "fit", "Total") == ["a1", "1.5", "1", "3", "10.5"]
    assert "Say why." in marker.do("view", tab="questions")["html"]


def test_what_students_wrote_stays_text_and_feedback_gives_nothing_away(marker):
    markup = "<img src=x onerror=alert(1)>"
    leak = "def fit(x, y):\n    raise ValueError('SEEN' + str(x))"
    marker.add(
        "=1+1", {"intercept": markup, "fit": leak, "least-squares": 0}, name=f"@{markup}/../x", file="-.html"
    )
    marker.mark("-.html", "intercept", points="1", comment="<b>Say why.</b>")
    assert cells(marker.rows()["'-.html"], "ID", "Name") == ["'=1+1", f"'@{markup}/../x"]
    for tab in ("hand-ins", "questions", "student", "results"):
        assert "<img" not in marker.do("view", tab=tab, file=marker.key("-.html"))["html"]
    for keys in ("false", "true"):
        archive = zipfile.ZipFile(io.BytesIO(marker.do("download", what="feedback", keys=keys)))
        (name,) = archive.namelist()
        page = archive.read(name).decode()
        assert "/" not in name and "&lt;b&gt;Say why." in page and "5 of 15" in page
        assert not any(text in page for text in ("<img", "SEEN[", "bathrooms'", "centred", "One point for"))
        assert ("sum of the squared residuals" in page) == (keys == "true")


def test_zips_from_canvas_and_moodle(marker):
    moodle = "Student Two_77_assignsubmission_file_/homework-1-b2.html"
    files = {
        "onestudent_LATE_41_9001_homework-1-a1.html": hand_in(marker.workspace, "a1"),
        moodle: hand_in(marker.workspace, "b2"),
        "threestudent_43_9003_work.zip": zipped({"w/c3.html": hand_in(marker.workspace, "c3")}),
        "fourstudent_44_9004_work.pdf": b"%PDF",
        "__MACOSX/._x.html": b"",
    }
    assert marker.do("upload", zipped(files), name="submissions.zip") == {"added": 4, "known": 0}
    assert marker.do("upload", zipped(files), name="submissions (1).zip") == {"added": 0, "known": 4}
    assert [cells(row, "ID", "Course system ID", "Late", "slope") for row in marker.rows().values()] == [
        ["", "44", "", ""],
        ["a1", "41", "Late", "2"],
        ["b2", "77", "", "2"],
        ["c3", "43", "", "2"],
    ]
    assert moodle in zipfile.ZipFile(io.BytesIO(marker.do("download", what="feedback"))).namelist()
    assert sender_of("one_41_9_Two_77_assignsubmission_file.html") == Sender("one", "41")
    assert sender_of("Two_77_assignsubmission_file_/one_41_9_x.html") == Sender("Two", "77")
    assert sender_of("homework-1-ab_12_34_5.html") == Sender()


def test_a_bad_zip_is_listed_and_costs_only_its_own_files(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_FILE_BYTES", 1000)
    content = zipped(
        {"big.html": bytes(1001), "bomb.zip": zipped({"a": bytes(9999)}), "cut.zip": b"PK", "ok": b"1"}
    )
    assert [bool(file.problem) for file in unpack("all.zip", content)] == [True, True, True, False]
    assert unpack("all.zip", content[:-30])[0].problem == "This zip is damaged."


def test_the_server_answers_only_its_own_page(marker):
    with marking(marker.file, with_page=False) as server:
        port, view = server.server_port, f"/{server.secret}/do/view"
        own = f"http://127.0.0.1:{port}"

        def status(method, path, **headers):
            connection = HTTPConnection("127.0.0.1", port)
            connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
            return connection.getresponse().status

        assert server.server_address[0] == "127.0.0.1"
        assert status("POST", view, Origin=own) == 200
        assert status("POST", "/guess/do/view", Origin=own) == status("GET", "/") == 403
        assert status("POST", view) == status("POST", view, Origin="null") == 403
        assert status("POST", view, Origin=f"http://127.0.0.1:{port + 1}") == 403
        assert status("POST", view, Host=f"other.test:{port}", Origin=f"http://other.test:{port}") == 403
        assert status("GET", f"/{server.secret}/report", Sec_Fetch_Site="cross-site") == 403
        assert status("GET", view) == status("GET", f"/{server.secret}/../homework-1.py") == 404


def test_a_late_hand_in_reopens_the_choice_and_one_file_is_marked(marker):
    marker.add("a1", file="first.html", name="Zoë Müller")
    marker.add("a1", {"slope": "1"}, file="second.html", name="Zoë Müller")
    marker.do("decide", {"file": marker.key("second.html"), "decision": "duplicate"})
    marker.mark("second.html", "intercept", points="2")
    marker.add("A1", {"slope": "2"}, file="late.html", name="MULLER, Zoe")
    assert ["Duplicate" in row["Status"] for row in marker.rows().values()] == [True, True]
    marker.do("decide", {"file": marker.key("late.html"), "decision": "duplicate"})
    assert {name: row["intercept"] for name, row in marker.rows().items()} == {"late.html": "2"}
    marker.do("decide", {"file": marker.key("first.html"), "decision": "back"})
    marker.do("decide", {"file": marker.key("first.html"), "decision": "duplicate"})
    assert list(marker.rows()) == ["first.html"]


def test_two_people_who_typed_one_id_can_both_be_marked(marker):
    marker.add("none", file="ada.html", name="Ada King")
    marker.add("none", file="bo.html", name="Bo Chen")
    for name, decision in (("ada.html", "duplicate"), ("bo.html", "back"), ("bo.html", "duplicate")):
        marker.do("decide", {"file": marker.key(name), "decision": decision})
    assert [row["slope"] for row in marker.rows().values()] == ["2", "2"]


def test_one_senders_files_are_duplicates_however_the_id_is_spelled(marker):
    first, second = "kingada_41_9001_hw.html", "kingada_LATE_41_9002_hw.html"
    marker.add("a-1", file=first, name="Ada King")
    marker.add("a1", file=second, name="Ada King")
    marker.add("b2", file="kingada_41_9003_partner.html", name="Bo Chen")
    assert [row["slope"] for row in marker.rows().values()] == ["", "", "2"]
    marker.do("decide", {"file": marker.key(second), "decision": "duplicate"})
    assert [cells(row, "ID", "slope") for row in marker.rows().values()] == [["a1", "2"], ["b2", "2"]]


def test_a_hand_in_whose_data_could_not_be_made_is_marked_without(marker):
    marker.add("a1", data=None)
    assert marker.rows()["a1.html"]["slope"] == "2"


def test_points_are_flagged_once_what_they_were_given_for_has_changed(marker):
    marker.add("a1", {"fit": "def fit(x, y):\n    return 0, 0"})
    marker.mark("a1.html", "rss", points="1")
    marker.mark("a1.html", "intercept", points="1")
    marker.add("a1", file="later.html")
    marker.do("decide", {"file": marker.key("later.html"), "decision": "duplicate"})
    assert cells(marker.rows()["later.html"], "rss", "Status") == ["1", "To look at: rss"]
    marker.mark("later.html", "rss", points="2")
    assert marker.rows()["later.html"]["Status"] == "Marked"


def test_a_wrong_answer_is_flagged_if_the_data_or_the_question_changed_under_it(marker):
    assignment = marker.workspace.session("").assignment
    slope = assignment.questions["slope"]

    def add(student_id, value=None, changes=(), **stamp):
        value = value or f"{assignment.key(slope, student_id):.2f}"
        now = {"for_data": assignment.digest_for(student_id), "for_question": slope.edition}
        answers = {"slope": {"kind": "number", "value": value} | now | stamp}
        content = hand_in(marker.workspace, student_id, **dict(changes))
        start, end = content.index(b"{"), content.rindex(b"}") + 1
        record = json.dumps(json.loads(content[start:end]) | {"answers": answers}).encode()
        marker.do("upload", content[:start] + record + content[end:], name=student_id)

    add("plain", "1")
    add("old-data", "1", for_data="old")
    add("old-words", "1", for_question="old")
    add("right", for_data="old", for_question="old")
    add("waived", "1", {"assignment": {"route": "homework-1", "edition": "old"}}, for_question="old")
    marker.do("decide", {"problem": "edition", "decision": "edition"})
    assert [name for name, row in marker.rows().items() if row["Status"] != "Marked"] == [
        "old-data",
        "old-words",
    ]
    assert "2 flagged answers" in marker.do("view", tab="results")["html"]


def test_a_choice_is_known_by_its_words(marker):
    def add(file, place, text):
        answer = json.dumps({"kind": "choice", "value": place, "text": text}).encode()
        content = hand_in(marker.workspace, "a1", {"intercept": None})
        marker.do("upload", content.replace(b'{"kind": "choice", "value": 1}', answer), name=file)
        marker.do("decide", {"file": marker.key(file), "decision": "duplicate"})
        return cells(marker.rows()[file], "least-squares", "Status")

    assert add("removed", 1, "The median residual") == ["1", "To look at: least-squares"]
    assert add("wrong", 0, "The largest residual") == ["0", "Marked"]
    marker.mark("wrong", "least-squares", points="0.5")
    assert add("moved", 2, "The largest residual") == ["0.5", "Marked"]
    assert add("changed", 0, "The sum of the squared residuals") == ["1", "Marked"]


def test_a_line_that_fails_costs_only_what_comes_after_it(marker):
    marker.add("after", {"fit": FIT + "\nprint(fit(x, y))"})
    marker.add("before", {"fit": "print(x)\n" + FIT})
    assert [row["fit"] for row in marker.rows().values()] == ["3", "0"]
    assert "name 'x'" in marker.do("view", tab="student", file=marker.key("before.html"))["html"]
