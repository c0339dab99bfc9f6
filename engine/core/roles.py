"""What each learner's folder provides, as functions that choose their version by the type of the first argument.

A file of the folder gives its version with a decorator, such as `@roles.explain_step.register` on a function whose
first argument is annotated with the learner's run. So a run only trains and a model only predicts: neither imports the
files that talk about it. The folder's `__init__.py` imports those files.
"""

from collections.abc import Iterable, Sequence
from functools import singledispatch
from typing import Any

from ..arrays import Floats
from ..errors import InputError
from ..explain import markup
from ..explain.explanation import Explanation
from ..explain.expression import Mark
from ..explain.notice import Notice
from .curves import Curves
from .equivalent import Equivalent
from .problem_kinds import NetworkFigure, ProblemKind
from .weight_blocks import WeightBlock

Cell = float | str

# settings.py


@singledispatch
def rounded_otherwise(learner: Any) -> Iterable[Any]:
    """Copies whose arithmetic differs in the last digits, as on other computers, if a run can magnify that."""
    return ()


# algorithm.py


@singledispatch
def begin(learner: Any, problem: Any, start: Any) -> Any:
    """The learner's run on a `Problem`. Only learners with parameters make use of a `Start`."""
    raise NotImplementedError


# explain.py


@singledispatch
def explain_step(run: Any, before: Any, after: Any, focus: Mark | None) -> Explanation:
    """The step that led to the state `after`. `before` is None at step 0; `focus` is what the user selected."""
    raise NotImplementedError


@singledispatch
def explain_phase(run: Any, before: Any, phase: int, focus: Mark | None) -> Explanation:
    """Phase 1 to `run.phase_count` − 1 of the step after `before`, for runs that have phases."""
    raise IndexError(f"This learner's steps have no phase {phase}.")


@singledispatch
def explain_prediction(model: Any, prepared: Floats) -> Explanation:
    """Why the model predicts what it does for one prepared row."""
    raise NotImplementedError


@singledispatch
def table_columns(run: Any) -> Sequence[str]:
    """The titles of the Steps table."""
    raise NotImplementedError


@singledispatch
def table_row(run: Any, before: Any, after: Any) -> Sequence[Cell]:
    """One step's row of the Steps table."""
    raise NotImplementedError


# weights.py, for learners whose runs can start from typed weights


@singledispatch
def weight_blocks(model: Any, count: int) -> Sequence[WeightBlock]:
    """Where each of the run's `count` parameters stands in the table of weights."""
    raise NotImplementedError


@singledispatch
def with_layers(learner: Any, run: Any, layers: Sequence[Floats]) -> tuple[Any, Any]:
    """A network with these layers, each shaped (units, inputs + 1), and the `Start` that holds their weights."""
    raise NotImplementedError


# display.py


@singledispatch
def display(model: Any) -> str:
    """The model as HTML of a bounded size, for a notebook."""
    return markup.paragraph(model.describe())


# advice.py


@singledispatch
def diagnose(run: Any, state: Any, curves: Curves) -> Iterable[Notice]:
    """What may be wrong with the run up to `state`, the worst first."""
    return ()


@singledispatch
def diagnose_by_score(run: Any, dataset: Any) -> Iterable[Notice]:
    """The faults that show only in the score that is chosen for the run's data set. They follow `diagnose`'s."""
    return ()


# problems.py


@singledispatch
def problem_kinds(learner: Any) -> Sequence[ProblemKind]:
    """The kinds of pencil-and-paper problem that this learner can set."""
    return ()


@singledispatch
def network_figure(model: Any) -> NetworkFigure | None:
    """What a printed problem shows in place of a picture of its data, if the model is a small network."""
    return None


# sklearn.py


@singledispatch
def sklearn_equivalent(learner: Any, run: Any) -> Equivalent:
    """The nearest that scikit-learn comes to `run`, which is one of this learner's."""
    raise InputError(f"scikit-learn has no equivalent of {learner.title}.")
