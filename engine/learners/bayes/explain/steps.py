"""The steps of a naive Bayes run: the priors, and then one input or word at a time."""

from ....core import roles
from ....core.run import State
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ..algorithm import BayesRun, WordRun
from ..likelihoods import Bells
from .inputs import BellsStep, CountsStep
from .priors import card_classes, classes_shown, explain_opening_step
from .words import WordStep


@roles.explain_step.register
def explain_step(run: BayesRun | WordRun, before: State | None, state: State, focus: Mark | None) -> Explanation:
    if state.index < 2:
        return explain_opening_step(run, state, focus)
    step, count = _step(run, state), run.problem.class_count
    labels = card_classes(count, focus)
    sentence = step.sentence + classes_shown(labels, count)
    return Explanation(sentence, tuple(step.short_form(labels)), (Mark("input", step.source),), step.sections)


def _step(run: BayesRun | WordRun, state: State) -> BellsStep | CountsStep | WordStep:
    if isinstance(run, WordRun):
        return WordStep(run, run.model(state))
    model = run.model(state)
    learned = model.likelihoods[-1]
    return BellsStep(run, model, learned) if isinstance(learned, Bells) else CountsStep(run, model, learned)
