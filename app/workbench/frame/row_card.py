"""The row that was picked on a plot: its values, and what can be done with it. `rows.js` does the picking."""

from dataclasses import replace
from typing import Any

from app.widgets import Html, View, h
from app.widgets.html import Child
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.row_names import cell_texts, cells_at, place_of
from app.workbench.analysis.study import Study
from app.workbench.frame.bench import Bench

_MOST_VALUES = 12


def pick(bench: Bench, study: Study, where: str, number: int) -> None:
    """Open a row's card under the plot or table that has this key."""
    bench.scraps["row"] = (where, study.table_key, number - 1)


def row_card(bench: Bench, view: View, study: Study, where: str, columns: tuple[str, ...] = ()) -> Child:
    """Nothing, unless a row was picked here. `columns` are listed first."""

    def close() -> None:
        bench.scraps.pop("row", None)

    view.on("pick-row", lambda at: pick(bench, study, at["plot"], int(at["row"])) if at else close())
    key, table_key, row = bench.scraps.get("row", (None, None, 0))
    if (key, table_key) != (where, study.table_key) or not 0 <= row < len(study.table()):
        return None
    project, (part, place) = study.project, place_of(study.rows(), row)
    if part == "test" and not project.revealed:
        return None

    def button(name: str, label: str, **changes: Any) -> Html:
        press = view.button(name, label, lambda: bench.become(replace(bench.project, **changes)))
        return view.wrap(name, label, press)

    out = row + 1 in project.left_out_rows
    toggled = tuple(sorted({*project.left_out_rows} ^ {row + 1}))
    place = "left out" if out and part == "train" else place
    buttons = [
        button("predict-row", "Predict it", query_row=f"row {row + 1}", tab="predict"),
        button("leave-out-row", "Put it back" if out else "Leave it out", left_out_rows=toggled)
        if out or part == "train"
        else None,
        view.button("close-row", "Close", close, class_="wb-link"),
    ]
    return h(
        "div",
        h("p", h("strong", f"Row {row + 1}"), place and h("small", f" {place}")),
        _values(study, columns, row),
        h("div", buttons, class_="wb-row"),
        class_="wb-card",
        role="group",
        aria_label=f"Row {row + 1}",
        data_row=row + 1,
    )


def _values(study: Study, columns: tuple[str, ...], row: int) -> Html:
    """These columns, the target and the model's inputs, then as many others as there is room for."""
    project, cells = study.project, study.table().take([row])
    names = dict.fromkeys([*columns, project.target, *study.inputs(project.model), *cells.columns])

    def text(name: str) -> str:
        found = (
            cells_at(study.table(), name, [row]) if name in cells else cell_texts(column_of(cells, name), 7)
        )
        return found[0][:80] or "missing"

    items = (h("div", h("dt", name), h("dd", text(name))) for name in list(names)[:_MOST_VALUES])
    return h("dl", items)
