"""Logistic regression's steps: each one's card and working, and its row in the Steps table."""

from collections.abc import Sequence
from functools import partial

from ....core import roles
from ....core.roles import Cell
from ....explain.explanation import Explanation
from ....explain.expression import TRAINING_CURVE, Mark, Number, ln
from ....explain.formula import Formula
from ....explain.notation import counted
from ....explain.working import Section
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ..algorithm import LogisticRun
from ..model import UNBOUNDED
from .coordinates import explain_coordinate, explain_finish
from .parts import Slopes, cost_section, set_up
from .symbols import weight_symbol

_FINE_TOLERANCE = 1e-8  # leaves the printed digits of the weights right


@roles.explain_step.register
def explain_step(run: LogisticRun, before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
    if before is None:
        return _explain_start(run, after)
    if run.learner.solver == "cd":
        return explain_finish(run, after) if after.memory is None else explain_coordinate(run, before, after)
    slopes, position = Slopes(run, before), descent.focused_weight(run, before, after, focus)
    if after.stopped == "diverged":
        sentence = "This step would make the weights run away, so they stay and the run stops."
        return Explanation(sentence, sections=lambda: slopes.sections(position))
    mark, name = Mark("weight", position), run.weight_name(position)
    gradient = slopes.slope(position)
    if run.learner.solver in ("lbfgs", "newton") and not after.memory.length:
        sentence = "No move lowers the cost J, so the weights stay and the run stops."
        return Explanation(sentence, (gradient,), (mark,), lambda: slopes.sections(position))

    update = descent.explain_update(run, before, after, position, name.partition(" ")[0])
    weighted = ", times its class weight q" if run.class_weights else ""
    sentence = (
        f"Each error is a probability p minus its target y{weighted}. Those of {counted(len(slopes.rows), 'row')} give"
    )
    sentence += f" the slope for {name}." if focus == mark else f" the slope for {name}, which moved most."
    if run.model(after).unbounded:
        sentence = f"Every training point is right, so {UNBOUNDED}. The run stops here, while they are finite."
    elif after.stopped:
        sentence = f"The cost J has almost stopped falling, so the run ends after this move of {name}."
        if (run.learner.tol or 0.0) > _FINE_TOLERANCE:
            sentence += " A lower tolerance would settle more digits."
    cost = descent.explain_cost(run, after, run.loss_name)

    def sections() -> list[Section]:
        symbol = partial(weight_symbol, slopes.model)
        updates = descent.update_blocks(run, before, after, symbol, position, positions=run.order)
        newton = slopes.newton_sections(after) if run.learner.solver == "newton" else []
        return [*slopes.sections(position), *newton, Section("Update", updates), cost_section(run, after, cost)]

    return Explanation(sentence, (gradient, *update, cost), (mark, *descent.batch_marks(run, slopes.rows)), sections)


def _explain_start(run: LogisticRun, state: DescentState) -> Explanation:
    count = run.problem.class_count
    sentence = "This run starts from the given weights."
    lines = [descent.explain_cost(run, state, run.loss_name)]
    if not state.parameters.any():
        sentence = "Nothing is learned yet: every weight is 0, so every score is 0 and the classes are equally likely."
        lines = [
            Formula("p", 1 / count, "1 / classes", 1 / Number(count)),
            Formula("J", run.objective(state), "ln(1 / p)", ln(count), TRAINING_CURVE),
        ]

    def sections() -> list[Section]:
        start = set_up(run, state.parameters)
        return [Section(start.title, [*start.blocks, *lines[:-1]]), cost_section(run, state, lines[-1], folded=False)]

    return Explanation(sentence, tuple(lines), sections=sections)


@roles.table_columns.register
def table_columns(run: LogisticRun) -> Sequence[str]:
    return [*descent.parameter_columns(run, run.order), "J"]


@roles.table_row.register
def table_row(run: LogisticRun, before: DescentState, after: DescentState) -> Sequence[Cell]:
    return [*descent.parameter_row(run, before, after, run.order), run.objective(after)]
