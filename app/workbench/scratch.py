"""Hands the workbench's current data to the scratch editor, which runs in another worker."""

import pickle
from typing import Any

from app.widgets.figure import Effect
from app.workbench.memo import Held, Pending
from app.workbench.page import Page
from core import InputError


def offer(page: Page) -> None:
    page.view.on("scratch-data", lambda _: page.bench.effects.append(_data(page)))


def _data(page: Page) -> Effect:
    """The names that the student's code starts with. The effect's detail says why some are missing."""
    names: dict[str, Any] = {}
    problem = None
    try:
        names["table"] = table = page.study.table()
        names |= {"target": page.project.target, "features": list(page.project.all_features)}
        names |= {name: table.take(part.rows) for name, part in page.study.rows().parts.items()}
        names["y"] = page.study.rows().train.y
    except (Pending, Held):
        problem = "The workbench is still preparing its data. Run your code again when it has finished."
    except InputError as error:
        problem = f"Some of the workbench's data is not available. {error}"
    return Effect("scratch-data", problem, pickle.dumps(names))
