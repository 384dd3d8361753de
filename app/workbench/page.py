"""What every part of the workbench's page is drawn with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import core
from app.widgets import Control, Html, Plot, View, h
from app.widgets.html import Child, join
from app.workbench.memo import Held, Pending
from app.workbench.paper import PaperView, in_full
from app.workbench.project import SETTINGS, Project
from app.workbench.sources import Bundled, Upload
from app.workbench.spec import MODEL_SETTINGS, ModelSpec
from app.workbench.study import Study
from core import InputError

if TYPE_CHECKING:
    from app.workbench.workbench import Workbench

SAMPLE_ROWS = 2000


@dataclass
class Page:
    """One draw of the workbench."""

    bench: "Workbench"
    view: View
    study: Study

    @property
    def project(self) -> Project:
        return self.study.project

    def change(self, **changes: Any) -> None:
        before = self.bench.project
        after = replace(before, **changes)
        stays = after.test_set == before.test_set or "revealed" in self.bench.locked
        self.bench.project = after if stays else replace(after, revealed=False)

    def set_model(self, spec: ModelSpec) -> None:
        self.bench.project = self.bench.project.with_model(spec)

    def change_model(self, **changes: Any) -> None:
        spec = replace(self.bench.project.model, **changes)
        spec.grid_values()
        if spec.tune_by == "validation":  # one validation set has no standard error
            spec = replace(spec, rule="best")
        self.set_model(spec)

    def setting(self, name: str, control: Control[Any] | None = None) -> Html:
        """The control for a field of the project."""
        value = getattr(self.project, name)
        return self.view.control(name, control or SETTINGS[name], value, lambda v: self.change(**{name: v}))

    def model_setting(self, name: str) -> Html:
        """The control for a field of the selected model."""
        value = self.bench.typed(name, getattr(self.project.model, name))
        return self.view.control(name, MODEL_SETTINGS[name], value, lambda v: self.change_model(**{name: v}))

    def action(self, name: str, label: str, press: Callable[[], object], **attributes: object) -> Html:
        """A button that an embed can hide or lock, with its error beneath it."""
        return self.view.wrap(name, label, self.view.button(name, label, press, **attributes))

    def file_button(self, name: str, label: str, receive: Callable[[Upload], object]) -> Html:
        """A button that opens a file, and on which one can be dropped."""
        self.view.on(name, lambda sent: receive(Upload.of(sent["name"], bytes(sent["data"]))))
        chooser = h("input", type="file", data_send=name, class_="unseen")
        return self.view.wrap(name, label, h("label", chooser, label, class_="wb-file", data_drop=name))

    def when_done(self, act: Callable[["Page"], object]) -> None:
        """Do something that needs results: it is tried on each draw until they are there."""
        self.bench.defer(act)

    def drawn(self, tab: str, selected: int | None = None) -> tuple[Html, dict[str, Plot]]:
        """A tab's finished results without its controls, for a report. Raises Pending until it is whole."""
        from app.workbench.results import DRAW

        project = replace(
            self.project, tab=tab, selected=self.project.selected if selected is None else selected
        )
        page = Page(self.bench, PaperView(self.bench), Study(project, self.study.memo, self.study.unfinished))
        content = join(DRAW[tab](page))
        return (in_full(content) if project.exact else content), page.view.plots

    def plots(self, *plots: Plot) -> Html:
        return h("div", map(self.view.show, plots), class_="plots")

    def detail(self, name: str, summary: str, draw: Callable[[], Child]) -> Html:
        """A section that is worked out only while its disclosure is open."""
        return h(
            "div", self.view.disclosure(name, summary, lambda: self.section(name, draw)), id=f"wb-{name}-box"
        )

    def axis(self, column: str) -> str:
        """A column's name, with its unit if that is known."""
        source = self.project.data
        unit = core.DATASETS[source.name].units.get(column) if isinstance(source, Bundled) else None
        return f"{column} ({unit})" if unit else column

    def section(self, name: str, draw: Callable[[], Child]) -> Html:
        """A block that needs results. While they are worked out, the block it replaces stays, dimmed."""
        view, bench = self.view, self.bench
        if isinstance(view, PaperView):
            try:
                return h("div", draw(), class_="wb-section")
            except InputError as error:
                return h("p", str(error), class_="problem")
        earlier = set(view.plots)
        stale = False
        try:
            content = join(draw())
            plots = {key: plot for key, plot in view.plots.items() if key not in earlier}
            bench.shown[name] = (content, plots)
        except Pending:
            stale = True
            content, plots = bench.shown[name] = bench.shown_before.get(name, (Html(""), {}))
        except Held as held:
            content, plots = self.ask(name, held), {}
        except InputError as error:
            content, plots = h("p", str(error), class_="problem", role="alert"), {}
            if not bench.first_to_say(str(error)):
                content = Html("")
        view.plots = {key: plot for key, plot in view.plots.items() if key in earlier} | plots
        return h("div", content, id=f"wb-{name}", class_="wb-section", aria_busy=stale and "true")

    def ask(self, name: str, held: Held) -> Html:
        """Say why a job waits, and offer the ways on."""
        if not self.bench.first_to_say(held.reason if held.reason == "crashed" else held.label):
            return Html("")
        message, verb = {
            "long": (f"{held.label} would take about {duration(held.seconds)}.", "Run it anyway"),
            "cancelled": (f"{held.label} was cancelled.", "Run it again"),
            "crashed": (
                "The page closed in the middle of a job, so that job has not been run again.",
                "Resume",
            ),
        }[held.reason]
        buttons = [self.view.button(f"run-{name}", verb, held.start)]
        if held.reason != "crashed" and (rows := self._sample_size()):
            label = f"Use a sample of {rows:,} rows for every model"
            use = lambda: self.change(sample=rows)  # noqa: E731
            buttons.insert(0, self.view.button(f"sample-{name}", label, use, class_="primary"))
        return h(
            "div", h("p", message), h("div", buttons, class_="wb-row"), class_="wb-notice", role="status"
        )

    def _sample_size(self) -> int:
        """A smaller number of training rows to offer; 0 if there are few already."""
        if not self.study.memo.has(self.study.rows_key):
            return 0
        try:
            rows = len(self.study.rows().train)
        except (Pending, Held, InputError):
            return 0
        return next((size for size in (SAMPLE_ROWS, SAMPLE_ROWS // 4) if 1.5 * size < rows), 0)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{5 * round(seconds / 5)} seconds"
    return f"{round(seconds / 60)} minutes" if seconds < 5400 else f"{round(seconds / 3600):,} hours"


def note(*children: Child) -> Html:
    return h("p", *children, class_="wb-note")


def listed(names: tuple[str, ...] | list[str], most: int = 3) -> str:
    """A few names, then how many more there are."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1:,} more"


def when_ready(draw: Callable[[], Child], otherwise: Child = "…") -> Child:
    """Content that waits quietly for its results, since the results' side already says why."""
    try:
        return draw()
    except (Pending, Held, InputError):
        return otherwise
