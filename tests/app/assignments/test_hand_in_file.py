"""A hand-in of version 1 opens in every release, and a damaged one is never half read."""

import pytest

from app.assignments.hand_in import Damaged, NewerVersion, read_hand_in
from app.publish.course_file import read_course
from app.publish.project import PACKAGES
from tests.app.assignments.courses import write_course

V1 = (PACKAGES / "tests/fixtures/v1/hand-in.html").read_bytes()


def test_version_1_opens_whole_and_its_id_still_gives_its_data(tmp_path):
    hand_in = read_hand_in(V1)
    homework = read_course(write_course(tmp_path)).assignments[hand_in.route]
    assert (hand_in.name, hand_in.id) == ("Student <One>", "AB 123")
    assert hand_in.data == homework.csv_for(hand_in.id)
    assert {answer.kind for answer in hand_in.answers.values()} == {
        "choice",
        "number",
        "written",
        "code",
        "workbench",
    }
    assert homework.score(homework.questions["slope"], hand_in.id, hand_in.answers["slope"]) == 2
    assert "</script>" in hand_in.answers["intercept"].value
    assert "<svg" in hand_in.answers["more-features"].report


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (b'"version":1', b'"version":2', NewerVersion),
        (b'"version":1', b'"version":"1"', Damaged),
        (b'"kind":"choice","value":1', b'"kind":"choice","value":true', Damaged),
        (b'"kind":"written"', b'"kind":"essay"', Damaged),
        (b'"id":"AB 123"', b'"id":" "', Damaged),
        (b'"answers":{', b'"answers":' + b"[" * 200_000, Damaged),
        (b"</script>", b"", Damaged),
        (b"fitlab-hand-in", b"other", Damaged),
    ],
    ids=range(8),
)
def test_what_is_wrong_with_a_file_is_named(old, new, error):
    assert old in V1
    with pytest.raises(error):
        read_hand_in(V1.replace(old, new))
