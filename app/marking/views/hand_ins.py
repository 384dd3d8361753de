"""The first tab: adding files, those that need a decision, and every student's marks."""

from app.marking.roster import PROBLEMS, SETTLED, WAIVABLE, Entry
from app.marking.scoring import Result, total
from app.marking.session import Session, Sheet
from app.marking.views.answers import plain
from app.marking.views.parts import button, counted, does, file_input, grid, link
from app.widgets.html import Child, Html, h


def hand_ins(session: Session, entries: list[Entry], sheet: Sheet) -> Child:
    drop = h(
        "div",
        h(
            "p",
            h("strong", "Drop hand-ins here"),
            h("span", "Students' files, or the zip from Canvas or Moodle"),
        ),
        h(
            "div",
            file_input("Add hand-ins", "upload", multiple=True),
            file_input("Open saved marks", "reopen", accept=".fitlab-marks"),
            class_="actions",
        ),
        class_="drop" if entries else "drop empty",
        id="drop",
    )
    groups = {kind: [entry for entry in entries if entry.problem == kind] for kind in PROBLEMS}
    held = [_held(kind, group) for kind, group in groups.items() if group and kind not in SETTLED]
    settled = [entry for kind in SETTLED for entry in groups[kind]]
    parts = [drop]
    if held:
        parts.append(h("section", h("h2", "Not marked until you decide"), held, id="held"))
    if sheet:
        parts.append(
            h("section", h("h2", counted(len(sheet), "student")), _marks(session, sheet), id="students")
        )
    if settled:
        summary = h("summary", f"{counted(len(settled), 'file')} left out")
        parts.append(h("details", summary, h("ul", map(_file, settled), class_="files"), id="settled"))
    return parts


def _held(kind: str, group: list[Entry]) -> Html:
    everyone = None
    if kind in WAIVABLE and kind != "duplicate" and len(group) > 1:
        everyone = button(f"Mark all {len(group)} anyway", does("decide", problem=kind, decision=kind))
    if kind == "duplicate":
        group = sorted(group, key=lambda entry: min([entry.key, *entry.rivals]))  # rivals side by side
    head = h("div", h("h3", f"{PROBLEMS[kind]} ({len(group)})"), everyone, class_="held-head")
    return h("div", head, h("ul", map(_file, group), class_="files"), class_="held", data_problem=kind)


def _file(entry: Entry) -> Html:
    def deciding(label: str, decision: str) -> Html:
        action = does("decide", file=entry.key, decision=decision)
        return button(label, action, aria_label=f"{label}: {entry.upload.name}")

    buttons = []
    if entry.problem in WAIVABLE:
        buttons.append(
            deciding("Mark this one" if entry.problem == "duplicate" else "Mark anyway", entry.problem)
        )
    if entry.problem != "copy":
        buttons.append(
            deciding("Take back", "back") if entry.problem == "aside" else deciding("Set aside", "aside")
        )
    facts = ""
    if entry.hand_in:
        saved = entry.hand_in.saved[:16].replace("T", " ")
        facts = f" {entry.name}, {counted(len(entry.hand_in.answers), 'answer')}, saved {saved} UTC."
    words = h("p", h("strong", entry.upload.name), h("span", entry.why, facts))
    return h("li", words, h("div", buttons, class_="actions"))


def _marks(session: Session, sheet: Sheet) -> Html:
    def cell(result: Result) -> Html:
        if result.points is None:
            return h("td", h("span", "to mark", class_="unseen"), class_="numeric open unmarked")
        if result.doubt:
            return h("td", plain(result.points), " ?", class_="numeric open", title=result.doubt)
        return h("td", plain(result.points), class_="numeric")

    header: list[Child] = [h("th", "Student", scope="col"), h("th", "ID", scope="col")]
    header += [
        h(
            "th",
            link(session, f"Q{i}", tab="questions", question=q.name),
            scope="col",
            class_="numeric",
            title=q.name,
        )
        for i, q in enumerate(session.assignment.marked, 1)
    ]
    header.append(h("th", f"Total of {plain(session.assignment.points)}", scope="col", class_="numeric"))
    rows = (
        h(
            "tr",
            h("th", link(session, entry.label, tab="student", file=entry.key), scope="row"),
            h("td", entry.id, " (late)" if entry.sender.is_late else None),
            map(cell, results),
            h("td", h("strong", plain(total(results))), class_="numeric"),
        )
        for entry, results in sheet
    )
    key = h("p", "A dash is still to mark. A question mark has points, but needs a look.", class_="judged")
    return h("div", grid("Marks", header, rows), key)
