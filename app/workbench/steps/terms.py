"""Products, curves, steps and baselines, chosen from menus so that no formula need be typed."""

import re
from collections.abc import Callable
from functools import partial

from app.widgets import Choice, Html, Integer, h
from app.widgets.html import Child
from app.workbench.frame.page import Page, note
from app.workbench.state.parameter_controls import Automatic
from core import InputError
from core.data.encoders import BASES
from core.data.features import MAX_PIECES
from core.data.formula_parser import quoted

Change = Callable[[list[str], list[str]], object]  # the features to add, and those that they replace

_KINDS = {"product": "A product", "spline": "A curve", "cut": "Steps"}
_PURPOSES = {
    "product": "Lets one column's effect depend on another. With a category, each group gets its own slope.",
    "spline": "A natural spline: smooth pieces that hold equally many rows.",
    "cut": "One level for each of some ranges of equal width.",
}
_PIECES = Automatic("Number of pieces", None, Integer("Number of pieces", 4, 1, MAX_PIECES), "tunable")
_MOST_LEVELS = 200


def builder(page: Page, change: Change) -> Child:
    return page.when_ready(partial(_form, page, change))


def _form(page: Page, change: Change) -> Html:
    view, table, project = page.view, page.study.table(), page.project
    form = page.bench.scraps.setdefault("term", {})
    kind, used = form.get("kind", "product"), page.study.inputs(project.model)
    # Those in use come first, so that the menus start on something sensible.
    columns = [
        name for name in dict.fromkeys([*used, *table.columns]) if name in table and name != project.target
    ]
    numbers = [name for name in columns if table.kind(name) != "category"]
    groups = [name for name in columns if name not in numbers]

    def menu(key: str, label: str, names: list[str]) -> tuple[str, Html]:
        chosen = form[key] if form.get(key) in names else names[0]
        choice = Choice(label, "", {name: name for name in names}, menu=True)
        return chosen, view.control(f"term-{key}", choice, chosen, partial(form.__setitem__, key))

    kinds = view.control("term-kind", Choice("Add", "", _KINDS), kind, partial(form.__setitem__, "kind"))
    if not (columns[1:] if kind == "product" else numbers):
        lacks = "two columns" if kind == "product" else "a column of numbers"
        return h("div", kinds, note(f"That needs {lacks} besides the target."), class_="wb-body")
    if kind == "product":
        first, first_menu = menu("column", "Multiply", [*numbers, *groups])
        others = sorted(
            (name for name in columns if name != first), key=lambda n: (n not in used, n in numbers)
        )
        second, second_menu = menu("by", "By", others)
        fields: Child = [first_menu, second_menu]
        add = partial(_add_product, page, change, first, second)
    else:
        column, column_menu = menu("column", "Of the column", numbers)
        pieces = view.control("term-pieces", _PIECES, form.get("pieces"), partial(form.__setitem__, "pieces"))
        fields = [column_menu, pieces, note("Leave the number empty to set it, or tune it, under Models.")]
        add = partial(_add_basis, page, change, kind, column, form.get("pieces"))
    button = page.action("add-term", f"Add {_KINDS[kind].lower().replace('a ', 'the ')}", add)
    return h("div", kinds, note(_PURPOSES[kind]), fields, button, class_="wb-body")


def _add_product(page: Page, change: Change, first: str, second: str) -> None:
    """A product gives differences from its factors' own effects, so those are added too.

    A column that is in the model as a curve, as steps or as categories is multiplied in that form.
    """
    used = page.project.features_of(page.project.model)
    forms = [next((each for each in used if _is_form_of(each, name)), name) for name in (first, second)]
    a, b = (quoted(each) if each in (first, second) else each for each in forms)
    change([*forms, f"{b} * {a}" if f"{b} * {a}" in used else f"{a} * {b}"], [])


def _add_basis(page: Page, change: Change, basis: str, column: str, pieces: int | None) -> None:
    """It takes the place of the column's other forms, which it would overlap."""
    if len(page.study.levels(column)) < 3:
        raise InputError(f"“{column}” has fewer than 3 different values, so a straight line fits it already.")
    used = page.project.features_of(page.project.model)
    feature = f"{basis}({quoted(column)}{f', {pieces}' if pieces else ''})"
    change([feature], [column, *(each for each in used if _is_form_of(each, column))])
    page.bench.opened.add("effects")


def _is_form_of(feature: str, column: str) -> bool:
    """Whether it is spline(column, n), cut(column, n) or category(column), as the menus write them."""
    functions = "|".join([*BASES, "category"])
    return bool(re.fullmatch(rf"({functions})\({re.escape(quoted(column))}(, *[0-9]+)?\)", feature))


def baselines(page: Page) -> Child:
    """A menu for each category in use. As in the fits, only a level with training rows can be a baseline."""
    project = page.project
    categories = [name for name, each in page.study.categories(project.all_features).items() if each[1:]]
    chosen = dict(project.baselines)

    def choose(name: str, level: str) -> None:
        page.change(baselines=tuple(sorted((chosen | {name: level}).items())))

    def menu(name: str, levels: tuple[str, ...]) -> Html:
        level = chosen[name] if chosen.get(name) in levels else levels[0]
        options = {each: each for each in (*levels[:_MOST_LEVELS], level)}
        choice = Choice(f"Baseline of {name}", "", options, menu=True)
        return page.view.control(
            f"baseline-{list(categories).index(name)}", choice, level, partial(choose, name)
        )

    def menus() -> Html:
        trained = page.study.trained_categories(project.all_features)
        meaning = note(
            "The weight of each other category is its difference from the baseline. "
            "A model without an intercept has no baseline."
        )
        fields = [menu(name, trained[name]) for name in categories if trained[name]]
        return h("div", fields, meaning, class_="wb-body")

    if not categories:
        return None
    return page.view.disclosure("baselines", "Baselines of the categories", partial(page.when_ready, menus))
