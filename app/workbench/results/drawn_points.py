"""Drawn points, which are moved, added and removed on the plot of the fit."""

from contextlib import suppress

from app.widgets import Choice, Plot, h
from app.widgets.html import Child
from app.workbench.analysis.job_cache import NO_RESULT
from app.workbench.frame.page import Page, note
from app.workbench.results import curves, intervals
from app.workbench.state.sources import CLASSES, Drawn
from core import Table


def editor(page: Page, source: Drawn) -> Child:
    """The points stay editable whatever becomes of the fit."""
    view, cloud, scraps = page.view, source.cloud, page.bench.scraps
    plot = view.plot("drawn", "x", "y", x_range=(0, 10), y_range=(0, 10), height=380)
    with suppress(*NO_RESULT):
        _add_fit(page, plot, source)
    if source.classes:
        curves.class_clouds(plot, cloud.x, cloud.y, cloud.labels, CLASSES, size=10)
    else:
        plot.points(cloud.x, cloud.y, label="Points", size=10)

    def put(index: int, *rows: list[float]) -> None:
        before = cloud.rows()
        page.change(data=Drawn.of([*before[:index], *rows, *before[index + 1 :]], source.classes))

    def move(index: int, x: float, y: float) -> None:
        if index < len(cloud):
            put(index, [x, y, cloud.labels[index]])

    new_class = scraps.get("new-class", CLASSES[0]) if source.classes else CLASSES[0]
    view.drag(plot, "points", "Points", cloud.x, cloud.y, move, role=None, remove=put)
    view.on_click(plot, "points", lambda x, y: put(len(cloud), [x, y, CLASSES.index(new_class)]))
    kinds = Choice("New points are", CLASSES[0], {name: name for name in CLASSES})

    def typed() -> Child:
        return view.control(
            "points", source.control(), cloud, lambda new: page.change(data=Drawn.of(new, source.classes))
        )

    return [
        page.plots(plot),
        note("Drag a point to move it, click to add one, and double-click to remove one."),
        None if source.classes else page.when_ready(lambda: intervals.switch(page), None),
        h(
            "div",
            view.control("new-class", kinds, new_class, lambda c: scraps.update({"new-class": c})),
            class_="wb-form",
        )
        if source.classes
        else None,
        view.disclosure("point-list", "Type the points", typed),
    ]


def _add_fit(page: Page, plot: Plot, source: Drawn) -> None:
    project, study = page.project, page.study
    inputs = set(curves.numeric_inputs(study, project.model))
    if source.classes and project.target == "class" and inputs and project.positive == CLASSES[1]:
        curves.shade_classes(study, project.model, plot, ["x", "y"])
    elif project.target == "y" and inputs == {"x"} and not project.classifies:
        x, predicted = curves.curve(study, project.model, "x", (0, 10))
        intervals.add_bands(page, plot, x, Table({"x": x}), role=curves.model_role(page))
        plot.line(x, predicted, role=curves.model_role(page), label=project.name)
