"""The last tab: the files to take away, and how the class did on each question."""

from statistics import fmean, median

from app.marking.exports import OUTCOMES, Standing, standings
from app.marking.roster import SETTLED, Entry
from app.marking.scoring import total
from app.marking.session import Session, Sheet
from app.marking.views.answers import plain
from app.marking.views.parts import button, counted, does, grid, link
from app.widgets import fmt
from app.widgets.html import Child, Html, h


def results(session: Session, entries: list[Entry], sheet: Sheet) -> Child:
    totals = [points for _, marks in sheet if (points := total(marks)) is not None]
    held = sum(bool(entry.problem) and entry.problem not in SETTLED for entry in entries)
    gaps = [
        f"{counted(len(sheet) - len(totals), 'student')} not fully marked"
        if len(totals) < len(sheet)
        else "",
        f"{counted(held, 'file')} to decide on" if held else "",
    ]
    warning = " and ".join(filter(None, gaps))
    flagged = sum(result.points is not None and result.is_open for _, marks in sheet for result in marks)
    keys = h(
        "label", h("input", type="checkbox", id="with-keys"), "Include the right answers", class_="toggle"
    )
    downloads = h(
        "div",
        _download("Gradebook", "A row for each student, as CSV.", "gradebook"),
        _download("Feedback", "A page for each student, in one zip.", "feedback", keys),
        _download("Class results", "The table below, as CSV.", "results"),
        _download("Marks", "The hand-ins and your marks, to keep or to pass to another marker.", "marks"),
        class_="downloads",
    )
    summary = _summary(session, totals) if totals else None
    header: list[Child] = [
        h("th", "Question", scope="col"),
        h("th", "Mean", scope="col", class_="numeric"),
        h("th", "Students", scope="col"),
        *(
            h("th", h("i", class_=f"outcome-{i}"), outcome, scope="col", class_="numeric")
            for i, outcome in enumerate(OUTCOMES)
        ),
    ]
    rows = (_row(session, i, standing) for i, standing in enumerate(standings(session, sheet), 1))
    return [
        warning and h("p", f"There is more to do: {warning}. Their totals are left empty.", class_="problem"),
        h("p", f"The points of {counted(flagged, 'flagged answer')} still need a look.", class_="problem")
        if flagged
        else None,
        downloads,
        h("section", h("h2", "How the class did"), summary, grid("Class results", header, rows), id="class"),
    ]


def _summary(session: Session, totals: list[float]) -> Html:
    return h(
        "p",
        f"Over {counted(len(totals), 'fully marked student')}, the mean is {fmt(fmean(totals))} of "
        f"{plain(session.assignment.points)} and the median {fmt(median(totals))}. "
        f"Totals run from {plain(min(totals))} to {plain(max(totals))}.",
    )


def _download(title: str, words: str, what: str, option: Html | None = None) -> Html:
    save = button(
        f"Save {title.lower()}",
        does("download", what=what),
        class_="primary" if what == "gradebook" else None,
    )
    return h("div", h("h2", title), h("p", words), option, save)


def _row(session: Session, number: int, standing: Standing) -> Html:
    question = standing.question
    mean = "" if standing.mean is None else f"{fmt(standing.mean)} of {plain(question.points)}"
    bar = (
        h("i", class_=f"outcome-{i}", style=f"flex:{n}") for i, n in enumerate(standing.counts.values()) if n
    )
    choices = " · ".join(f"{chr(ord('A') + i)}: {standing.choices[i]}" for i in range(len(question.choices)))
    return h(
        "tr",
        h(
            "th",
            link(session, f"{number}. {question.name}", tab="questions", question=question.name),
            scope="row",
        ),
        h("td", mean, class_="numeric"),
        h("td", h("div", bar, class_="shares"), choices and h("span", choices, class_="judged")),
        (h("td", str(count), class_="numeric") for count in standing.counts.values()),
    )
