"""Each lesson's text builds, by itself and with the others, and shows its figures' stages in order."""

import pytest

from app.catalog import figure_class
from app.publish.article import read_markdown
from app.publish.course import Course, all_lessons
from app.publish.mathematics import typeset
from app.publish.pages import lay_out


def test_no_two_lessons_share_a_place():
    numbers = [read_markdown(lesson.path)[0]["number"] for lesson in all_lessons().values()]
    assert len(set(numbers)) == len(numbers)


@pytest.mark.parametrize("route", all_lessons())
def test_a_lesson_builds_alone_and_leads_up_to_each_whole_figure(route):
    page = next(page for page in lay_out(Course(pages={route: all_lessons()[route]})) if page.route == route)
    assert "<tex " not in typeset(page.html, route)
    assert ":::" not in page.html
    placed = list(dict.fromkeys(figure.figure_id for figure in page.figures.values()))
    for whole in {figure_id.partition(":")[0] for figure_id in placed if figure_id.startswith(f"{route}/")}:
        kind = figure_class(whole)
        wanted = [*(f"{whole}:{stage.name}" for stage in kind.stages), whole]
        assert [figure_id for figure_id in placed if figure_id.partition(":")[0] == whole] == wanted
        assert {name for stage in kind.stages for name in stage.controls} <= kind.controls.keys()
