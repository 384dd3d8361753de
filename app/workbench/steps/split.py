"""Step 3: which rows are held back, and how models are scored."""

from app.widgets import Choice, h
from app.widgets.html import Child
from app.workbench.page import Page, note
from app.workbench.project import NUMBER_LOSSES


def summary(page: Page) -> Child:
    parts = page.study.rows().parts
    counts = [f"{len(part):,} {name}" for name, part in parts.items() if len(part)]
    return " · ".join([*counts, f"{page.project.folds} folds"])


def body(page: Page) -> Child:
    return [
        page.setting("test"),
        page.setting("validation"),
        note("Test rows play no part in fitting, tuning or comparing."),
        h("h3", "Cross-validation"),
        page.setting("folds"),
        page.setting("loss", Choice("Error measure", "mse", NUMBER_LOSSES)),
        page.setting("shuffle"),
        page.setting("seed"),
        page.setting("sample"),
    ]
