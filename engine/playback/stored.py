"""The model at a playhead: stored in a file, and compared with the one that the run gives now."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from ..core.model import Model
from ..core.run import Run, State, Step
from ..data.dataset import Dataset
from ..data.viewport import Viewport
from ..errors import InputError
from ..evaluation.assessment import Assessment, Assessor
from ..explain.notice import Notice
from ..storage.entry import Entry
from ..storage.parts import read_part, sealed, unsealed, write_part
from .timeline import size_of

MOST_MODEL_BYTES = 150_000_000
_TOO_LARGE = "too large"
_TOLERANCE = 1e-6  # of the outputs' spread: far below what the window shows
_PLACES_BETWEEN_ROWS = 256

_RECOMPUTING = Notice("stored", "This is the model stored in the file. The run that led to it is being recomputed.")
_DIFFERS = Notice(
    "stored",
    "The canvas and scores show the model stored in the file. The run is recomputed, and comes out differently "
    "here. The other panels show the new run. Step, play or edit to see it everywhere.",
)
_UNUSABLE = Notice("recomputed", "The model stored in the file is damaged, so this one is recomputed from the data.")
_LEFT_OUT = Notice("recomputed", "The model was too large to store in the file, so it is recomputed from the data.")


@dataclass(frozen=True, eq=False)
class StoredModel:
    """A model as a file holds it. It is built and checked only when its tab is shown, or else saved unchanged."""

    tree: Any

    @classmethod
    def of(cls, model: Model) -> "StoredModel":
        return cls(_TOO_LARGE if size_of(model) > MOST_MODEL_BYTES else sealed(write_part(model)))


class RestoredModel:
    """A stored model, built and scored on a run's data. `notice` is what the user should know about it."""

    _step: Step[Any, Any] | None = None  # None once there is no reason, or no way, to show it
    assessment: Assessment
    notice: Notice | None = None

    def __init__(self, stored: StoredModel, run: Run[Any, Any], dataset: Dataset) -> None:
        self.stored = stored
        if isinstance(stored.tree, str) and stored.tree == _TOO_LARGE:
            self.notice = _LEFT_OUT
            return
        try:
            model = read_part(unsealed(Entry(stored.tree)), type(run.model(run.first())))
            held = _HeldRun(run, model)
            self.assessment = Assessor(held, dataset).assess(held.first())
            step = Step(held, held.first(), None)
            self._between = _between_rows(step)
            _try_drawing(model, dataset)
            self._step = step
        except Exception:  # whatever a damaged model does, the data and settings are still good
            self.notice = _UNUSABLE

    def step_instead_of(self, recomputed: Step[Any, Any] | None, assessment: Assessment) -> Step[Any, Any] | None:
        """The stored model's step, if that is the one to show. `recomputed` is None while the run catches up."""
        if self._step is not None and self.notice is not _DIFFERS:
            if recomputed is None:
                self.notice = _RECOMPUTING
            elif self._agrees_with(recomputed, assessment):
                self._step = self.notice = None
            else:
                self.notice = _DIFFERS
        return self._step

    def _agrees_with(self, step: Step[Any, Any], assessment: Assessment) -> bool:
        """Whether the two models give the same outputs, at every row and at places between rows."""
        pairs = [
            (self.assessment.train.outputs, assessment.train.outputs),
            (self.assessment.test.outputs, assessment.test.outputs),
            (self._between, _between_rows(step)),
        ]
        known = assessment.train.outputs[np.isfinite(assessment.train.outputs)]
        margin = _TOLERANCE * float(np.ptp(known)) if known.size else 0.0
        return all(a.shape == b.shape and np.allclose(a, b, 1e-12, margin, equal_nan=True) for a, b in pairs)


def _between_rows(step: Step[Any, Any]) -> Any:
    rows, random = step.run.prepared, np.random.default_rng(0)
    first, second = rows[random.integers(len(rows), size=(2, _PLACES_BETWEEN_ROWS))]
    return step.model.outputs(first + random.random(first.shape) * (second - first))


def _try_drawing(model: Model, dataset: Dataset) -> None:
    """Predict a small grid. Grids use other code, in which a damaged model may fail although it predicts rows."""
    if not dataset.projection.is_banded(dataset):
        axes = Viewport.around(dataset.coordinates).axes(16)
        model.grid_outputs(dataset.projection.grid(dataset, model.schema.preparation, *axes))


class _HeldRun(Run[State, Model]):
    """A run of no steps that holds one model, for whatever draws or scores a run."""

    def __init__(self, like: Run[Any, Any], model: Model) -> None:
        ours, theirs = model.schema, like.schema
        if ours.preparation.names != theirs.preparation.names or not np.array_equal(ours.classes, theirs.classes):  # type: ignore[arg-type]
            raise InputError("The stored model is for other data.")
        self.problem, self._model = like.problem, model
        self._use(ours.preparation)

    @property
    def limit(self) -> int:
        return 0

    def first(self) -> State:
        return State()

    def model(self, state: State) -> Model:
        return self._model

    def advance(self, state: State, count: int) -> NoReturn:
        raise IndexError("A stored model has no steps.")
