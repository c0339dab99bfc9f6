"""The steps of a naive Bayes run in words and numbers, and its rows in the Steps table."""

import numpy as np

from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....explain.explanation import Explanation, Formula
from ....explain.expression import Mark, Number, sqrt, total
from ....explain.notation import figure, percent
from ....explain.sums import shortened, summed
from ....picking import leading
from ..algorithm import BayesRun
from ..likelihoods import Bells, Counts
from ..model import BayesModel
from .prediction import marked_class, share_formula

_MOST_CLASSES = 6
_MOST_SHARES = 12
_TABLE_CLASSES = 4


@roles.explain_step.register
def explain_step(run: BayesRun, before: State | None, state: State, focus: Mark | None) -> Explanation:
    model, count = run.model(state), run.problem.class_count
    if not state.index:
        equal = Formula("P(class)", model.priors[0], "1 / classes", 1 / Number(count))
        return Explanation("Nothing is learned yet, so the classes are equally likely everywhere.", (equal,))
    labels = list(range(min(count, _MOST_CLASSES)))
    chosen = marked_class(focus)
    if chosen is not None and len(labels) <= chosen < count:
        labels = [chosen, *labels[:-1]]
    if state.index == 1:
        sentence, lines = _explain_priors(run, model, labels)
    else:
        sentence, lines = _explain_input(run, model, labels)
    if count > len(labels):
        sentence += f" {len(labels)} of the {count} classes are shown."
    marks = (Mark("input", state.index - 2),) if state.index > 1 else ()
    return Explanation(sentence, tuple(lines), marks)


def _explain_priors(run: BayesRun, model: BayesModel, labels: list[int]) -> tuple[str, list[Formula]]:
    learned = run.learner.priors is None and run.learner.fit_prior
    lines = []
    for k in labels:
        rule, work = ("n / m", Number(run.sizes[k]) / len(run.problem)) if learned else ("", None)
        lines.append(Formula(f"P({model.class_name(k)})", model.priors[k], rule, work, Mark("class", k)))
    if learned:
        return "The priors come first: each class's share of the training rows, before any input is seen.", lines
    return "The priors come from the settings, whatever the classes' shares of the training rows.", lines


def _explain_input(run: BayesRun, model: BayesModel, labels: list[int]) -> tuple[str, list[Formula]]:
    source = len(model.likelihoods) - 1
    likelihood, name = model.likelihoods[source], run.schema.preparation.names[source]
    if isinstance(likelihood, Counts):
        each = max(_MOST_SHARES // len(labels), 1)
        levels = np.sort(leading(likelihood.counts.sum(axis=0), each))
        sentence = f"Each class counts its rows at each level of {name}. Adding α keeps every level possible."
        return sentence, [share_formula(model, source, k, int(level)) for k in labels for level in levels]
    if likelihood.constant:
        return f"{name} is {figure(likelihood.means[0])} in every training row, so it is left out.", []
    sentence = f"Each class gets a bell along {name}, from the mean μ and deviation σ of its own rows."
    return sentence, [line for k in labels for line in _bell_formulas(run, likelihood, source, k, model.class_name(k))]


def _bell_formulas(run: BayesRun, bells: Bells, source: int, label: int, name: str) -> list[Formula]:
    rows = np.flatnonzero(run.problem.target == label)
    values, mark = run.prepared[rows, bells.column], Mark("likelihood", (source, label))

    def row_mark(i: int) -> Mark:
        return run.row_mark(rows[i])

    mean, gaps = Number(bells.means[label], mark), values - bells.means[label]
    squares = shortened(
        len(rows), 3, lambda i: (Number(values[i], row_mark(i)) - mean) ** 2, lambda i: gaps[i:] @ gaps[i:]
    )
    deviation = sqrt(total(squares) / len(rows) + bells.floor**2)
    return [
        Formula(f"μ for {name}", mean.exact, "Σ x / n", summed(values, row_mark, 4) / len(rows), mark),
        Formula(f"σ for {name}", bells.deviations[label], "√(Σ (x − μ)² / n + ε)", deviation, mark),
    ]


def _table_kinds(run: BayesRun) -> list[str]:
    levels = run.schema.preparation.levels
    kinds = ["prior", "mean", "sd"] if None in levels else ["prior"]
    return [*kinds, "commonest"] if any(levels) else kinds


@roles.table_columns.register
def table_columns(run: BayesRun) -> list[str]:
    assert run.problem.classes is not None
    names = run.problem.classes[:_TABLE_CLASSES]
    return ["learns", *(f"{kind} {name}" for kind in _table_kinds(run) for name in names)]


@roles.table_row.register
def table_row(run: BayesRun, before: State, state: State) -> list[Cell]:
    model, preparation = run.model(state), run.schema.preparation
    cells: dict[str, list[Cell]] = {"prior": list(model.priors)}
    if model.likelihoods:
        likelihood = model.likelihoods[-1]
        if isinstance(likelihood, Bells):
            cells = {"mean": list(likelihood.means), "sd": list(likelihood.deviations)}
        else:
            levels = preparation.features[likelihood.columns]
            cells = {"commonest": [f"{levels[row.argmax()].level} ({percent(row.max())})" for row in likelihood.shares]}
    blank: list[Cell] = [""] * run.problem.class_count
    title = preparation.names[len(model.likelihoods) - 1] if model.likelihoods else "priors"
    return [title, *(cell for kind in _table_kinds(run) for cell in cells.get(kind, blank)[:_TABLE_CLASSES])]
