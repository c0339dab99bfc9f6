"""A naive Bayes run in words: its steps, its rows on the board, and its failures."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...core.curves import Curves
from ...core.diagnosis import TRY_MLP
from ...core.roles import Cell
from ...core.run import State
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number, sqrt, total
from ...explain.notation import counted, figure, percent
from ...explain.notice import Notice, Remedy
from ...explain.sums import shortened, summed
from ...pausing import pause_point
from ...picking import leading, spaced
from .likelihoods import Bells, Counts
from .model import BayesModel
from .reasoning import marked_class, share_formula

if TYPE_CHECKING:
    from .algorithm import BayesRun

_MOST_CLASSES = 6
_MOST_SHARES = 12
_BOARD_CLASSES = 4
_STRONG_CORRELATION = 0.9
_ROWS_TO_CORRELATE = 20  # with fewer, a strong correlation may be chance
_FEW_ROWS = 30  # with more, an input that never varies in a class may really tell that class apart
_POOR_ACCURACY = 0.8


def explain_step(run: "BayesRun", state: State, focus: Mark | None) -> Explanation:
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
    return Explanation(sentence, tuple(lines), (Mark("input", state.index - 2),) * (state.index > 1))


def _explain_priors(run: "BayesRun", model: BayesModel, labels: list[int]) -> tuple[str, list[Formula]]:
    learned = run.learner.priors is None and run.learner.fit_prior
    lines = []
    for k in labels:
        rule, work = ("n / m", Number(run.sizes[k]) / len(run.problem)) if learned else ("", None)
        lines.append(Formula(f"P({model.class_name(k)})", model.priors[k], rule, work, Mark("class", k)))
    if learned:
        return "The priors come first: each class's share of the training rows, before any input is seen.", lines
    return "The priors come from the settings, whatever the classes' shares of the training rows.", lines


def _explain_input(run: "BayesRun", model: BayesModel, labels: list[int]) -> tuple[str, list[Formula]]:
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


def _bell_formulas(run: "BayesRun", bells: Bells, source: int, label: int, name: str) -> list[Formula]:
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


def _board_kinds(run: "BayesRun") -> list[str]:
    levels = run.schema.preparation.levels
    return ["prior", *["mean", "sd"] * (None in levels), *["commonest"] * any(levels)]


def board_titles(run: "BayesRun") -> list[str]:
    assert run.problem.classes is not None
    names = run.problem.classes[:_BOARD_CLASSES]
    return ["learns", *(f"{kind} {name}" for kind in _board_kinds(run) for name in names)]


def board_row(run: "BayesRun", state: State) -> list[Cell]:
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
    return [title, *(cell for kind in _board_kinds(run) for cell in cells.get(kind, blank)[:_BOARD_CLASSES])]


def diagnose(run: "BayesRun", state: State, curves: Curves) -> Iterator[Notice]:
    model = run.model(state)
    notices = [next(found, None) for found in (_needles(run, model), _vetoes(run, model), _correlated(run, model))]
    yield from filter(None, notices)
    accuracy = float(curves.train_score[-1])
    if run.ended(state) and accuracy < _POOR_ACCURACY and not any(each and not each.suspected for each in notices):
        yield Notice(
            "shape",
            f"The run ends with only {percent(accuracy)} of the training points right: the classes may differ "
            "in ways that naive Bayes, which takes one input at a time, cannot see.",
            (TRY_MLP,),
            suspected=True,
        )


def _needles(run: "BayesRun", model: BayesModel) -> Iterator[Notice]:
    for name, bells in zip(run.schema.preparation.names, model.likelihoods, strict=False):
        if isinstance(bells, Bells) and not bells.constant and run.learner.var_smoothing < 1e-4:
            for label in np.flatnonzero(bells.spreads <= bells.floor):
                yield Notice(
                    "needle",
                    f"{name} does not vary in class {model.class_name(label)} ({counted(run.sizes[label], 'row')}), "
                    "so its bell is a needle that rules the class out at any other value.",
                    (Remedy("Widen the bells", {"var_smoothing": 0.01}),),
                    suspected=run.sizes[label] > _FEW_ROWS,
                )


def _vetoes(run: "BayesRun", model: BayesModel) -> Iterator[Notice]:
    for counts in model.likelihoods:
        if isinstance(counts, Counts) and counts.alpha < 1e-6:
            for label, level in np.argwhere(counts.counts == 0):
                yield Notice(
                    "zero count",
                    f"No row of class {model.class_name(label)} has "
                    f"{run.schema.preparation.features[counts.column + level].name}, so without smoothing that "
                    "level rules the class out, whatever the other inputs say.",
                    (Remedy("Add 1 to each count", {"alpha": 1.0}),),
                )


def _correlated(run: "BayesRun", model: BayesModel) -> Iterator[Notice]:
    """The naive assumption is that, within a class, the inputs are independent."""
    numeric = [bells for bells in model.likelihoods if isinstance(bells, Bells) and not bells.constant]
    rows = run.order[spaced(len(run.order), 1000)]
    if len(numeric) < 2 or len(rows) - run.problem.class_count < _ROWS_TO_CORRELATE:
        return
    labels = run.problem.target[rows]
    offsets = np.array([(run.prepared[rows, b.column] - b.means[labels]) / b.deviations[labels] for b in numeric])
    offsets /= np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-300)
    strongest, pair = 0.0, (0, 0)
    for first in range(len(numeric) - 1):
        pause_point()
        correlations = offsets[first + 1 :] @ offsets[first]
        at = int(np.abs(correlations).argmax())
        if abs(correlations[at]) > abs(strongest):
            strongest, pair = float(correlations[at]), (first, first + 1 + at)
    if abs(strongest) > _STRONG_CORRELATION:
        one, other = (run.schema.preparation.features[numeric[i].column].name for i in pair)
        yield Notice(
            "correlated",
            f"{one} and {other} move together within the classes (r = {figure(strongest, 2)}), "
            "but naive Bayes counts them as separate evidence.",
            (Remedy("Try logistic regression", learner="LogisticRegression"),),
            suspected=True,
        )
