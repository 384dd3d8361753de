"""The Export tab: what a student hands in. Each writer is imported when its button is pressed."""

from collections.abc import Callable

from app.widgets import h
from app.widgets.html import Child
from app.workbench.frame.page import Page, note
from app.workbench.results import own_notes
from app.workbench.state.tabs import TABS

ZIP = "application/zip"


def draw(page: Page) -> Child:
    def offer(name: str, label: str, file: str, media_type: str, make: Callable[[Page], bytes]) -> Child:
        def save(ready: Page) -> None:
            ready.bench.download(file, media_type, make(ready))

        return page.action(f"export-{name}", label, lambda: page.when_done(save))

    hidden = "" if page.project.revealed else " The test rows stay out until you reveal the test error."
    return [
        h("h2", "Export"),
        h("h3", "Report"),
        note("One web page with the data's description and every model's results, to send or print.", hidden),
        h("div", page.setting("student"), class_="wb-form"),
        own_notes.box(page, "export", "Your introduction"),
        note("To write beside a result, use “Add a note for the report” at the foot of its tab."),
        h("div", offer("report", "Save the report", "report.html", "text/html", _report), class_="wb-row"),
        h("h3", "Predictions"),
        note("Each row with its columns and every model's prediction, for a spreadsheet.", hidden),
        h(
            "div",
            offer("csv", "Save the predictions", "predictions.csv", "text/csv", _predictions),
            class_="wb-row",
        ),
        _unpredicted(page),
        h("h3", "Python"),
        note(
            "A script and a notebook that work out the page's numbers again, and a script that draws what "
            "you explored, the effects and the diagnostic plots. The download includes your data."
        ),
        h(
            "div",
            offer("sklearn", "Save for scikit-learn", "fitlab-scikit-learn.zip", ZIP, _for_sklearn),
            offer("core", "Save for Fitlab's core", "fitlab-core.zip", ZIP, _for_core),
            class_="wb-row",
        ),
        _left_out(page),
        h("h3", "Plots"),
        [
            page.detail(f"export-{name}", f"From the {tab.label} tab", _pictures(page, name))
            for name, tab in TABS.items()
            if tab.report
        ],
    ]


def _report(page: Page) -> bytes:
    from app.workbench.export.report import report

    return report(page).encode()


def _predictions(page: Page) -> bytes:
    from app.workbench.export.predictions import all_predictions, unfittable

    content = all_predictions(page.study)
    page.bench.scraps["unfittable"] = (page.project, unfittable(page.study))
    return content


def _unpredicted(page: Page) -> Child:
    """The models that have no predictions in the file that was just saved."""
    project, reasons = page.bench.scraps.get("unfittable", (None, {}))
    return [
        h("p", f"{name} could not be fitted, so its column is empty. {why}", class_="problem", role="alert")
        for name, why in reasons.items()
        if project == page.project
    ]


def _for_core(page: Page) -> bytes:
    from app.workbench.export.core_script import core_bundle

    return core_bundle(page.study, page.bench.new_rows)


def _for_sklearn(page: Page) -> bytes:
    from app.workbench.export.sklearn_script import sklearn_bundle

    return sklearn_bundle(page.study, page.bench.new_rows)


def _left_out(page: Page) -> Child:
    from app.workbench.export.sklearn_models import lacking

    reasons = zip(page.project.names, map(lacking, page.project.models), strict=True)
    return [
        note(f"{name} is only in the version for core: scikit-learn has no {what}.")
        for name, what in reasons
        if what
    ]


def _pictures(page: Page, tab: str) -> Callable[[], Child]:
    def draw() -> Child:
        from app.workbench.export.pictures import gallery

        return gallery(page, tab)

    return draw
