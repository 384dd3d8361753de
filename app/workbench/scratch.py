"""Hands the workbench's current data to the scratch editor, which runs in another worker."""

import pickle
from typing import Any

from app.widgets.figure import Effect
from app.workbench.memo import Held, Pending
from app.workbench.page import Page
from core import InputError


def offer(page: Page) -> None:
    def answer(_: object) -> None:
        try:
            _send(page)
        except Pending:
            page.when_done(_send)

    page.view.on("scratch-data", answer)


def _send(page: Page) -> None:
    """Send the names that the student's code starts with. The detail says why any are missing."""
    names: dict[str, Any] = {}
    problem = None
    try:
        names["table"] = table = page.study.table()
        names |= {"target": page.project.target, "features": list(page.project.all_features)}
        names |= {name: table.take(part.rows) for name, part in page.study.rows().parts.items()}
        names["y"] = page.study.rows().train.y
    except Held:
        problem = "The workbench has not read its data yet. Answer its question above, then run this again."
    except InputError as error:
        problem = f"Some of the workbench's data is not available. {error}"
    page.bench.effects.append(Effect("scratch-data", problem, pickle.dumps(names)))
