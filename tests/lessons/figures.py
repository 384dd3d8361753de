"""Every figure of every lesson, found the way the build finds them."""

import re

from app.publish.course import all_lessons

FIGURE_IDS = ["home/opening"] + [
    f"{route}/{name}"
    for route, lesson in all_lessons().items()
    for name in re.findall(r"^```figure ([\w-]+)$", lesson.path.read_text("utf-8"), re.MULTILINE)
]
