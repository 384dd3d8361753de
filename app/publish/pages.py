"""Lays out the home page, the workbench and each lesson."""

from importlib import import_module
from itertools import groupby
from pathlib import Path

from app.catalog import package_of
from app.publish import blocks
from app.publish.article import fill_in, read_markdown, render
from app.publish.course import Course
from app.publish.page import Page
from app.publish.project import PACKAGES
from app.widgets.html import Html, h, join


def lay_out(course: Course) -> list[Page]:
    lessons = [_lesson(route, path, course) for route, path in course.lessons.items()]
    for i, page in enumerate(lessons):
        header = h(
            "header",
            h("p", f"Lesson {i + 1} of {len(lessons)}", page.part and f" · {page.part}", class_="eyebrow"),
            h("h1", page.title),
            page.summary and h("p", page.summary, class_="lede"),
        )
        turns = [_turn("Previous", lesson) for lesson in lessons[:i][-1:]]
        turns += [_turn("Next", lesson) for lesson in lessons[i + 1 : i + 2]]
        page.html = h(
            "article",
            header,
            Html(page.html),
            h("nav", turns, class_="turns", aria_label="Neighbouring lessons"),
        )
    return [_home(course, lessons), _workbench(), *lessons]


def lesson_list(lessons: list[Page], summaries: bool) -> Html:
    """The lessons in order, under the headings of their parts."""

    def entry(number: int, page: Page) -> Html:
        words = h("span", h("strong", page.title), h("span", page.summary) if summaries else None)
        return h("li", h("a", h("span", str(number), class_="number"), words, href=f"#/{page.route}"))

    return join(
        h(
            "div",
            part and h("h3" if summaries else "p", part, class_="eyebrow"),
            h("ol", (entry(*item) for item in items)),
        )
        for part, items in groupby(enumerate(lessons, 1), key=lambda item: item[1].part)
    )


def _lesson(route: str, path: Path, course: Course) -> Page:
    front, text = read_markdown(path)
    page = Page(
        route, front["title"], front["summary"], front["part"], path.parent, solutions=course.solutions
    )
    where = f"{path.parent.name}/{path.name}"
    if (path.parent / "facts.py").exists():
        text = fill_in(text, import_module(f"{package_of(route)}.facts").facts(), where)
    page.html = render(page, text, where)
    return page


def _turn(direction: str, page: Page) -> Html:
    return h(
        "a",
        h("span", direction, class_="eyebrow"),
        page.title,
        href=f"#/{page.route}",
        class_=direction.lower(),
    )


def _home(course: Course, lessons: list[Page]) -> Page:
    page = Page("", course.title)
    start = [
        h("a", "Start the first lesson", href=f"#/{p.route}", class_="button primary") for p in lessons[:1]
    ]
    header = h(
        "header",
        h("h1", course.heading),
        h("p", course.summary, class_="lede"),
        h("p", start, h("a", "Open the workbench", href="#/workbench", class_="button"), class_="onward"),
    )
    text = render(page, read_markdown(PACKAGES / "app/home/home.md")[1], "home.md")
    path = h("section", h("h2", "The lessons"), lesson_list(lessons, summaries=True), class_="path")
    page.html = h("article", header, text, path if lessons else None, class_="home")
    return page


def _workbench() -> Page:
    page = Page("workbench", "Workbench")
    page.html = join(h("h1", "Workbench", class_="bench-title"), blocks.figure(page, "workbench", {}, Html))
    return page
