"""How a file is read: the options, and the question that an unclear file raises."""

from collections.abc import Callable
from functools import partial
from typing import Any

from app.widgets import Control, Html, Integer, Text, h
from app.workbench.bringing import bring
from app.workbench.controls import Among, Automatic
from app.workbench.page import Page
from app.workbench.sources import Upload


def _menu(label: str, options: dict[Any, str]) -> Among:
    return Among(label, None, {None: "Work it out"} | options)


_OPTIONS: dict[str, Control[Any]] = {
    "separator": _menu("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}),
    "decimal": _menu("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "header": _menu("First row", {True: "Column names", False: "Data"}),
    "dates": _menu(
        "Dates", {"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"}
    ),
    "skip": Automatic("Lines above the table", None, Integer("Lines above the table", 0, 0)),
    "encoding": Text("Encoding", "", "utf-8, cp1252, …", 40),
    "sheet": Text("Sheet of a workbook", "", None, 100),
    "missing": Text("Also means “missing”", "", "-999; none", 200),
}


def options_form(page: Page, prefix: str, file: Upload, read_again: Callable[[Upload], object]) -> Html:
    def change(name: str, value: Any) -> None:
        if name == "missing":
            value = [marker.strip() for marker in value.split(";") if marker.strip()] or None
        read_again(file.read_with(file.options | {name: None if value == "" else value}))

    values = file.options | {"missing": "; ".join(file.options.get("missing", ()))}
    controls = (
        page.view.control(
            f"{prefix}-{name}", control, values.get(name, control.default), partial(change, name)
        )
        for name, control in _OPTIONS.items()
    )
    return h("div", controls, class_="wb-form")


def refusal(page: Page) -> Html | None:
    """Why the last file was not opened, with the ways of reading it that would settle the matter."""
    refused, view = page.bench.refused, page.view
    if refused is None:
        return None
    file, error = refused.file, refused.error

    def again(file: Upload) -> None:
        bring(page, file, refused.use)

    choices = (
        view.button(f"read-as-{i}", label, partial(again, file.read_with(options)), class_="primary")
        for i, (label, options) in enumerate(getattr(error, "choices", {}).items())
    )
    dismiss = view.button("dismiss-file", "Dismiss", lambda: setattr(page.bench, "refused", None))
    return h(
        "div",
        h(
            "p",
            h("strong", f"“{file.name}” has not been opened. "),
            getattr(error, "question", str(error)),
            role="alert",
        ),
        h("div", choices, dismiss, class_="wb-row"),
        view.disclosure(
            "refused-options", "Say how to read it", lambda: options_form(page, "refused", file, again)
        ),
        class_="problem wb-body wb-refusal",
    )
