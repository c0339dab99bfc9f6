"""The steps of a naive Bayes run in words and numbers, and its rows in the Steps table."""

from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.notation import percent
from ..algorithm import BayesRun
from ..likelihoods import Bells
from .inputs import BellsStep, CountsStep
from .priors import card_classes, classes_shown, explain_opening_step

_TABLE_CLASSES = 4


@roles.explain_step.register
def explain_step(run: BayesRun, before: State | None, state: State, focus: Mark | None) -> Explanation:
    if state.index < 2:
        return explain_opening_step(run, state, focus)
    model, count = run.model(state), run.problem.class_count
    learned, labels = model.likelihoods[-1], card_classes(count, focus)
    step = BellsStep(run, model, learned) if isinstance(learned, Bells) else CountsStep(run, model, learned)
    sentence = step.sentence + classes_shown(labels, count)
    return Explanation(sentence, tuple(step.short_form(labels)), (Mark("input", step.source),), step.sections)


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
