"""Each weight in the data's own terms: what it compares, and what must stay the same for that to hold."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

import core
from app.widgets import fmt
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.outcomes import logarithm_in
from app.workbench.analysis.typed_values import in_points
from app.workbench.frame.page import Page
from app.workbench.results.evidence import digits_for, is_clear, p_text, percent
from core.data.encoders import Numeric, OneHot
from core.data.encoding import Term


@dataclass(frozen=True)
class Step:
    """One more of a number, or a move from a category's baseline to one of its levels."""

    name: str
    level: str | None = None
    baseline: str | None = None

    def words(self, page: Page) -> str:
        if self.level is None:
            log = logarithm_in(page.study, self.name)
            plainly = (
                f" ({fmt(log.base)} times the {log.column})" if log else in_points(page.study, self.name)
            )
            return f"{_amount(page, '1', self.name)} more in {self.name}{plainly}"
        return f"{self.name} “{self.level}” rather than “{self.baseline}”"

    @property
    def start(self) -> str:
        return f"{self.name} is 0" if self.level is None else f"{self.name} is “{self.baseline}”"

    def starts_outside(self, page: Page) -> bool:
        """Whether the training rows all lie on one side of `start`."""
        study, train = page.study, page.study.rows().train

        def is_one_sided() -> bool:
            x = column_of(train.table, self.name).numbers(self.name)
            return bool(np.fmin.reduce(x) > 0 or np.fmax.reduce(x) < 0)

        return self.level is None and study.cache.value(
            ("one-sided", study.examples_key, self.name), is_one_sided
        )


def _amount(page: Page, number: str, column: str) -> str:
    """The number with the column's unit, if that is known. A date counts in years."""
    table = page.study.table()
    is_date = column in table and table.kind(column) == "date"
    unit = ("year" if number == "1" else "years") if is_date else page.unit(column)
    return f"{number} {unit}" if unit else number


def _steps(term: Term, table: core.Table) -> list[tuple[Step, ...]]:
    """The steps that each of a term's columns stands for. Empty if its columns have no meaning one by one."""
    tree = core.Formula(term.feature, table.columns).tree
    if len(term.encoders) == 1 and (tree.kind, tree.value) == ("call", "*"):
        names = {side.value if side.kind == "column" else None for side in tree.arguments}
        if len(names) == 2 and None not in names:
            return [tuple(Step(side.value) for side in tree.arguments)]
    choices = []
    for encoder in term.encoders:
        if isinstance(encoder, OneHot) and encoder.baseline is not None:
            choices.append([Step(encoder.name, level, encoder.baseline) for level in encoder.levels])
        elif type(encoder) is Numeric:
            choices.append([Step(encoder.name)])
        else:
            return []
    return list(product(*choices)) if len(choices) <= 2 else []


def _readings(fit: core.Pipeline, table: core.Table) -> dict[int, tuple[tuple[Step, ...], list[Step]]]:
    """For each position in coef_ that can be read alone: its steps, and those at whose start it holds."""
    positions = fit.terms()
    found: dict[int, tuple[tuple[Step, ...], list[Step]]] = {}
    columns = {feature: set(core.columns_used(table, feature)) for feature in positions}
    steps = {term.feature: _steps(term, table) for term in fit.encoding_}
    steps = {feature: each if len(each) == len(positions[feature]) else [] for feature, each in steps.items()}
    for feature, own in steps.items():
        if not own:
            continue
        others = [other for other in columns if other != feature and columns[other] & columns[feature]]
        where = []
        if len(own[0]) == 2:
            if any(columns[other] >= columns[feature] for other in others):
                continue
        else:
            partners = [
                [s for s in (steps[other] or [()])[0] if s.name != own[0][0].name] for other in others
            ]
            pairs = zip(others, partners, strict=True)
            if not all(len(partner) == 1 and len(steps[other][0]) == 2 for other, partner in pairs):
                continue
            where = [partner for (partner,) in partners]
        found |= {j: (each, where) for j, each in zip(positions[feature], own, strict=True)}
    return found


def sentences(page: Page, fit: core.Pipeline, found: "core.Inference") -> dict[str, str]:
    """A sentence for each fitted weight but the intercept, by its name."""
    project, written = page.project, {}
    readings, p_values = _readings(fit, page.study.table()), found.p_values
    values, ends = found.estimates, found.intervals(project.level)
    before, after = "an average change of ", f" in {project.target}"
    log = None if project.classifies else logarithm_in(page.study, project.target)
    if isinstance(found, core.LogisticInference):
        values, ends = found.odds_ratios, found.odds_ratio_intervals(project.level)
        before, after = "", f" times the odds of “{project.positive}”"
    for j, name in enumerate(fit.feature_names()):
        p, (low, high) = float(p_values[j + 1]), ends[j + 1]
        if not p >= 0:
            continue
        evidence = "more than chance would usually give" if is_clear(project, p) else "which could be chance"
        evidence += f" ({p_text(project, p)})"
        if j not in readings or found.vif[j] == math.inf:  # Then the others can't stay the same.
            claim = f"The weight of {name} is {fmt(found.estimates[j + 1])}"
            written[name] = f"{claim}, {evidence}, but read it together with its related features."
            continue
        steps, where = readings[j]
        first, *second = (step.words(page) for step in steps)
        digits = digits_for(low, high)
        size = fmt(values[j + 1], digits)
        size = size if project.classifies else _amount(page, size, project.target)
        if second and project.classifies:
            claim = f"{second[0]} multiplies the odds ratio for {first} by {size}"
        elif second:
            claim = f"{second[0]} adds {size} to the change in {project.target} that goes with {first}"
        else:
            claim = f"{first} goes with {before}{size}{after}"
            claim += f" where {' and '.join(step.start for step in where)}" if where else ""
        same = (
            "With the other features the same, "
            if len(fit.features) > 1 + 2 * (len(where) + len(second))
            else ""
        )
        interval = f"{percent(project)} interval {fmt(low, digits)} to {fmt(high, digits)}"
        written[name] = f"{same or 'Here, '}{claim} ({interval}), {evidence}."
        if log and not second:
            ratios = log.undo([values[j + 1], low, high])
            ratio, least, most = (fmt(each, digits_for(*ratios[1:])) for each in ratios)
            written[name] += f" That is {ratio} times the typical {log.column} ({least} to {most})."
        if outside := [step.name for step in where if step.starts_outside(page)]:
            written[name] += f" In these rows {outside[0]} never reaches 0, so don't read much into it."
    return written
