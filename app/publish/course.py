"""What a site holds: its title and its lessons."""

from dataclasses import dataclass, field
from pathlib import Path

from app.publish.article import read_markdown
from app.publish.project import PACKAGES


def all_lessons() -> dict[str, Path]:
    """Each lesson's Markdown file by route, in the order of the syllabus."""
    paths = sorted(
        PACKAGES.glob("app/lessons/*/lesson.md"), key=lambda path: read_markdown(path)[0]["number"]
    )
    return {path.parent.name.replace("_", "-"): path for path in paths}


@dataclass
class Course:
    title: str = "Fitlab"
    heading: str = "Learn regression by doing it"
    summary: str = (
        "Move the points and watch the model answer. Then fit your own data, right in your browser."
    )
    lessons: dict[str, Path] = field(default_factory=all_lessons)
    solutions: bool = True
