"""The report: one HTML file with no script, which loads nothing."""

from app.widgets import Html, h, table
from app.widgets.html import Child, join
from app.workbench import scratchpad
from app.workbench.analysis.rows import PARTS
from app.workbench.export.printing import printed
from app.workbench.frame.page import Page
from app.workbench.paper.tables import narrowed
from app.workbench.results import conventions, left_out, notices, own_notes
from app.workbench.state.notes import note_key, note_on
from app.workbench.state.sources import Bundled, Simulated, Upload
from app.workbench.state.tabs import TABS

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_STYLE = """
body { max-width: 45rem; margin: 2.5rem auto; padding: 0 1rem; color: #1f2630; background: white;
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.8rem; line-height: 1.2; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #d9d7d2; font-size: 1.3rem; }
h2, h3, caption { break-after: avoid; }
h2 small { display: block; color: #565e69; font-size: 0.9rem; font-weight: normal; }
h3 { font-size: 1rem; }
svg, img { display: block; max-width: 100%; height: auto; margin: 1rem 0; }
figure { margin: 1.5rem 0; }
figcaption { font-weight: 600; }
figure img { max-height: 30rem; }
pre { padding: 0.6rem 0.8rem; background: #f5f4f0; font-size: 0.8rem; white-space: pre-wrap; }
svg, figure, h2, table, tr { break-inside: avoid; }
.readouts div { display: flex; gap: 0.5rem; }
.readouts dd { margin: 0; font-weight: 600; }
.table { margin: 1rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; overflow-wrap: break-word; }
table + table { margin-top: 1rem; }
caption { padding-bottom: 0.3rem; font-weight: 600; text-align: left; }
th, td { max-width: 11.5rem; padding: 0.25rem 0.6rem; border-bottom: 1px solid #e9e7e2; text-align: left; }
.numeric { font-variant-numeric: tabular-nums; text-align: right; }
td.numeric { max-width: none; white-space: nowrap; }
.highlight, .wb-verdict { font-weight: 600; }
.wb-note, footer { color: #565e69; font-size: 0.875rem; }
.wb-equation { padding: 0.6rem 0.8rem; background: #f5f4f0; }
.wb-equation > span { display: block; }
.wb-equation span span { display: inline-block; }
.problem, .wb-notice, .wb-warning { padding-left: 0.8rem; border-left: 3px solid #c43d0b; }
.author { font-size: 1.15rem; }
.wb-own-note { padding: 0.6rem 0.9rem; border-left: 3px solid #0069a8; background: #eef5fa;
  font-family: Georgia, serif; white-space: pre-wrap; }
.unseen { display: none; }
footer { margin-top: 3rem; }
@page { margin: 15mm; }
@media print { body { margin-block: 0; padding: 0; } footer { display: none; } }
"""


def report(page: Page) -> str:
    """Raises Pending until every result is there."""
    project, study = page.project, page.study
    study.rows()
    sections = [_printed(page, name, 0) for name, tab in TABS.items() if tab.report == "once"]
    sections += [
        _printed(page, name, i)
        for i, spec in enumerate(project.models)
        for name, tab in TABS.items()
        if tab.report == "each model" and (tab.applies(spec) or note_on(project, name, i))
    ]
    title = f"Predicting {project.target}: {project.data.title}"
    head = h(
        "head",
        h("meta", charset="utf-8"),
        h("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        h("meta", name="viewport", content="width=device-width, initial-scale=1"),
        h("title", title),
        h("style", Html(_STYLE)),
    )
    footer = h("footer", "Made with Fitlab. Point at a number to see it at full precision.")
    body = h(
        "body",
        h(
            "main",
            h("h1", title),
            _opening(page),
            _data(page),
            _models(page),
            sections,
            scratchpad.report_section(page),
        ),
        footer,
    )
    return "<!doctype html>\n" + h("html", head, narrowed(body), lang="en")


def _printed(page: Page, tab: str, model: int) -> Html:
    """A finished section is remembered, since the report is begun again after every job that it waits for."""
    key = ("printed", page.project, frozenset(page.bench.opened), page.bench.new_rows, tab, model)
    results = page.study.cache.value(key, lambda: printed(page, tab, model)[0])
    return join(results, own_notes.printed(page.project, note_key(page.project, tab, model)))


def _opening(page: Page) -> Child:
    name = page.project.student.strip()
    return [h("p", name, class_="author") if name else None, own_notes.printed(page.project, "export")]


def _data(page: Page) -> Child:
    project, study = page.project, page.study
    sentences = []
    for source in filter(None, study.sources):
        if isinstance(source, Bundled):
            sentences.append(source.about)
        elif isinstance(source, Upload):
            sentences.append(" ".join([f"From the file “{source.name}”.", *study.read(source).notes]))
        elif isinstance(source, Simulated):
            sentences.append(
                f"Simulated from the shape “{source.shape}” "
                f"with noise σ = {source.noise:g} and seed {source.seed}."
            )
    sentences += [f"“{name}” is treated as a {kind}." for name, kind in project.types]
    if project.classes:
        sentences.append(f"The classes are {', '.join(f'“{name}”' for name in project.classes)}.")
    elif project.classifies:
        sentences.append(
            f"The positive class is “{project.positive}”, and the other “{project.class_names[0]}”."
        )
    sentences += [*notices.holding_sentences(page), *conventions.of_rows(study.rows())]
    order = conventions.of_order(project, study.rows())
    way = {
        "fractions": f"by shares, {order}",
        "column": f"by the column “{project.split_column}”",
        "files": "by file",
    }[project.split]
    sizes = [(PARTS[name], len(part)) for name, part in study.rows().parts.items() if len(part)]
    return [
        h("h2", "The data"),
        (h("p", sentence) for sentence in sentences),
        table(f"The rows, split {way}", ["Part", "Rows"], sizes),
        left_out.values(page) if project.left_out_rows else None,
    ]


def _models(page: Page) -> Child:
    project = page.project
    lines = [
        (name, conventions.settings_of(spec), ", ".join(project.features_of(spec)))
        for name, spec in zip(project.names, project.models, strict=True)
    ]
    return [
        table("The models", ["Model", "Settings", "Features"], lines),
        notices.leaks(page),
        notices.unseen_classes(page),
    ]
