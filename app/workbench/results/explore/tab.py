"""Choosing a view and its columns, and which views the exports hold."""

from dataclasses import replace
from functools import partial
from typing import Any

from app.widgets import Choice, Html, Integer, Text, h
from app.widgets.controls import button
from app.widgets.html import Child
from app.workbench.analysis.explored import Explored
from app.workbench.analysis.held_out import column_of
from app.workbench.frame.page import Page, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import own_notes
from app.workbench.results.explore import distributions, scatter, tables
from app.workbench.results.explore.titles import title
from app.workbench.state.chart import MOST_CHARTS, MOST_IN_A_MATRIX, VIEWS, Chart
from app.workbench.state.notes import chart_key, note_at, noted_charts
from app.workbench.state.settings import controls_in
from core import InputError
from core.checks import counted

_CONTROLS = controls_in(Chart)
_DRAW = {
    "table": tables.rows,
    "summary": tables.summary,
    "histogram": distributions.histogram,
    "box": distributions.box_plot,
    "scatter": scatter.scatter_plot,
    "matrix": scatter.matrix,
    "correlations": tables.correlations,
}


def draw(page: Page) -> Child:
    explored, charts = Explored(page.study), page.project.charts
    if isinstance(page.view, PaperView):
        return _on_paper(page, explored)
    chart = charts[-1] if charts else Chart()

    def choose(view: str) -> None:
        _show(page, next((each for each in charts if each.view == view), Chart(_CONTROLS["view"].load(view))))

    name = page.view.on("explore-view", choose)
    chips = (button(name, label, v, aria_pressed=str(v == chart.view).lower()) for v, label in VIEWS.items())
    return [
        h("h2", "Explore", h("small", page.when_ready(lambda: _which_rows(explored), None))),
        page.view.wrap(name, "View", h("div", chips, class_="wb-chips", role="group", aria_label="View")),
        page.section("explore-form", lambda: _form(page, explored, explored.settled(chart))),
        page.section("explore", lambda: _chart(page, explored, explored.settled(chart), "explore")),
        page.section("explore-more", lambda: _more(page, explored, explored.settled(chart))),
    ]


def _on_paper(page: Page, explored: Explored) -> Child:
    """Each note follows its chart, or just the chart's title if that is no longer in the report."""
    project, charts = page.project, explored.reported()
    notes = {name: own_notes.printed(project, chart_key(name)) for name in noted_charts(project)}
    if not (charts or notes or note_at(project, "explore")):
        return None
    drawn = [
        [
            h("h3", title(chart)),
            page.section("", partial(_chart, page, explored, chart, f"explore-{i}")),
            notes.pop(title(chart), None),
        ]
        for i, chart in enumerate(charts)
    ]
    return [
        h("h2", "Exploring the data", h("small", _which_rows(explored))),
        drawn,
        [[h("h3", name), text] for name, text in notes.items()],
        h("h3", "The data as a whole") if note_at(project, "explore") else None,  # The tab's note comes next.
    ]


def _chart(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    page.view.says = f"{title(chart)}."
    return _DRAW[chart.view](page, explored, chart, key)


def _which_rows(explored: Explored) -> str:
    project, words = explored.project, counted(len(explored.rows), "row")
    if project.filter.strip():
        words += f" where {project.filter}"
    if project.left_out_rows:
        words += ", without those that you left out"
    if explored.study.rows().dropped and len(explored.rows) > sum(
        len(explored.study.rows().parts[part]) for part in explored.study.visible_parts()
    ):
        words += ", including those with gaps that the models can't use"
    if len(explored.study.rows().placed["test"]):
        words += (
            ", test rows included" if project.revealed else ". The test rows stay out until they are revealed"
        )
    return words


def _show(page: Page, chart: Chart) -> None:
    page.change(charts=(*(each for each in page.bench.project.charts if each.view != chart.view), chart))


def _form(page: Page, explored: Explored, chart: Chart) -> Child:
    view, every = page.view, explored.table.columns

    def change(**changes: Any) -> None:
        _show(page, replace(chart, **changes))

    def control(field: str, box: Any = None) -> Html:
        name, value = f"explore-{field.replace('_', '-')}", getattr(chart, field)
        return view.control(name, box or _CONTROLS[field], value, lambda new: change(**{field: new}))

    def menu(field: str, label: str, names: list[str]) -> Html:
        return control(field, Choice(label, "", {name: name or "Nothing" for name in names}, menu=True))

    def sort(name: str) -> None:
        change(x=name, descending=name == chart.x and not chart.descending, page=1)

    view.on("explore-sort", sort)
    view.on("explore-page", lambda to: change(page=Integer("Page", 1, 1, explored.pages(chart)[0]).load(to)))
    fields: list[Child] = []
    if chart.view in ("histogram", "box"):
        fields.append(menu("x", "Column", explored.numeric if chart.view == "box" else every))
    if chart.view == "scatter":
        fields += [menu("x", "Across", every), menu("y", "Up", every)]
    if chart.view not in ("table", "correlations"):
        fields.append(
            menu("group", "Colour by" if chart.view in ("scatter", "matrix") else "Group by", ["", *every])
        )
    if chart.view == "histogram" and explored.is_numeric(chart.x):
        fields.append(control("bins"))
    if chart.view == "correlations":
        fields.append(control("method"))
    if chart.view in ("table", "summary", "correlations") and (pages := explored.pages(chart)[1]) > 1:
        fields.append(control("column_page", Integer(f"Page of columns (of {pages})", 1, 1, pages)))
    if chart.view == "matrix":
        fields.append(_ticks(page, explored, chart))
    return h("div", fields, class_="wb-form") if fields else None


def _ticks(page: Page, explored: Explored, chart: Chart) -> Html:
    def toggle(sent: dict[str, Any]) -> None:
        columns = [name for name in chart.columns if name != sent["part"]]
        if sent["value"]:
            columns.append(sent["part"])
        if not 2 <= len(columns) <= MOST_IN_A_MATRIX:
            raise InputError(f"A scatter matrix holds from 2 to {MOST_IN_A_MATRIX} columns.")
        _show(page, replace(chart, columns=tuple(columns)))

    def boxes() -> Html:
        send = page.view.on("explore-columns", toggle)
        ticks = (
            h(
                "label",
                h("input", type="checkbox", data_send=send, data_part=n, checked=n in chart.columns),
                n,
            )
            for n in explored.numeric
        )
        return page.view.wrap(send, "Columns", h("div", ticks, class_="wb-checks wb-scrolls"))

    return h("div", page.view.disclosure("explore-ticks", "Choose the columns", boxes), class_="wb-across")


def _more(page: Page, explored: Explored, chart: Chart) -> Child:
    project, view = page.project, page.view

    def add_column(text: str) -> None:
        if (text := text.strip()) and text not in explored.table:
            column_of(page.study.table(), text)
            page.change(formulas=(*project.formulas, text))

    def keep() -> None:
        if len(project.kept_charts) >= MOST_CHARTS:
            raise InputError(f"The report holds at most {MOST_CHARTS} kept views. Remove one first.")
        page.change(kept_charts=(*project.kept_charts, chart))

    def derive() -> Child:
        box = Text("Formula for a new column", "", "log(x), or x / y")
        return h(
            "div",
            view.control("explore-formula", box, page.bench.typed("explore-formula", ""), add_column),
            note("It joins the table and every menu here, and is offered under Features."),
            class_="wb-body",
        )

    def hold_columns(noted: str) -> None:
        """Those that the student didn't choose would follow the target and the model, away from the note."""
        if noted == chart_key(title(chart)):
            _show(page, chart)

    own_notes.listen(page, hold_columns)
    is_kept = chart in map(explored.settled, project.kept_charts)
    return [
        h(
            "div",
            page.action(
                "explore-keep", "Keep this view for the report", keep, class_="wb-link", disabled=is_kept
            ),
            note("Kept.") if is_kept else None,
            class_="wb-row",
        ),
        view.disclosure("explore-derive", "Add a column", derive),
        view.disclosure("explore-report", "What the report will hold", partial(_reported, page, explored)),
        own_notes.folded(page, "explore", "Your note on the data as a whole")
        if chart.view == "table"
        else own_notes.folded(page, chart_key(title(chart)), "Your note on this view"),
    ]


def _reported(page: Page, explored: Explored) -> Child:
    project = page.project

    def remove(chart: Chart) -> None:
        def others(charts: tuple[Chart, ...]) -> tuple[Chart, ...]:
            return tuple(each for each in charts if explored.settled(each) != chart)

        page.change(charts=others(project.charts), kept_charts=others(project.kept_charts))

    def item(i: int, chart: Chart) -> Html:
        buttons = (
            page.action(f"explore-{verb.lower()}-{i}", verb, act, aria_label=f"{verb}: {title(chart)}")
            for verb, act in (("Show", partial(_show, page, chart)), ("Remove", partial(remove, chart)))
        )
        return h("li", h("span", title(chart)), buttons)

    return [
        note("The report and the scripts hold the views that you keep, and the latest of each kind."),
        h("ul", (item(*each) for each in enumerate(explored.reported())), class_="wb-kept"),
    ]
