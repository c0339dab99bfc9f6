"""A model: frozen, plain data that predicts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from ..arrays import Array, Floats
from ..data.columns import input_column
from ..data.grid import Grid
from ..data.inputs import Inputs, as_inputs, as_row, check_size
from ..data.matching import in_training_terms
from ..data.preparation import Preparation
from ..data.scaling import Scaling
from ..errors import InputError
from ..explain import markup
from ..explain.explanation import Explanation, Working
from ..explain.formula import Formula
from ..explain.notation import cut_short, literal
from ..explain.working import Block, Details, Entry, Row, Section, ValueTable
from ..lazy import lazy
from ..pausing import chunks
from . import roles
from .class_weights import ClassWeights
from .habits import model_hint
from .losses import Loss, half_squared_error, misclassified
from .score import accuracy, mean_r2
from .threshold import against_threshold, explain_threshold

_MOST_INPUTS_ACROSS = 6
_LONGEST_CELL = 80  # characters
Status = Literal["converged", "max_iter", "diverged"]

_AGREEMENT = 1e-9


@dataclass(frozen=True, eq=False)
class Schema:
    """What goes into a model and what comes out. All steps of a run share one."""

    preparation: Preparation
    classes: Array | None
    target_name: str
    column_target: bool = False  # a single target was given as a column, so predictions are a column too
    threshold: float | None = None  # the learner's `decision_threshold`, if there are two classes
    class_weights: ClassWeights | None = None  # that the training rows were given

    def decide(self, outputs: Floats) -> Array:
        """The position in `classes` that is predicted, for each row of a model's outputs."""
        outputs = against_threshold(outputs, self.threshold)
        if outputs.shape[-1] == 2:  # `argmax` is slow on such short rows
            return (outputs[..., 1] > outputs[..., 0]).astype(int)
        return outputs.argmax(axis=-1)

    def unscaled(self) -> "Schema":
        """For a model that takes its inputs in the user's units."""
        identity = Scaling.identity(len(self.preparation.features))
        return replace(self, preparation=replace(self.preparation, scaling=identity))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model(ABC):
    """The result of learning: it predicts, explains its predictions, and never changes.

    `status` is "converged", "diverged", or "max_iter" if the run had not ended by itself.
    """

    schema: Schema
    status: Status  # "max_iter" until the run has ended by itself

    # The lead over the runner-up at which a class's score is painted at full strength.
    decisive_gap: ClassVar[float] = 1.0

    @abstractmethod
    def compute(self, prepared: Floats) -> Floats:
        """Shaped (rows, outputs): one probability or score a class, or the values in the user's units.

        Unless a threshold is kept, the first largest output is the predicted class, so a model breaks ties by nudging
        its winner.
        """

    @abstractmethod
    def describe(self) -> str:
        """The model in a line, for `print`."""

    @property
    def rows_at_once(self) -> int:
        """How many rows `compute` gets between pause points: a few milliseconds' worth."""
        return 400_000 // (len(self.schema.preparation.features) + 8)

    @property
    def loss(self) -> Loss:
        """What the charts show, without any penalty."""
        return half_squared_error if self.classes is None else misclassified

    def loss_outputs(self, prepared: Floats, outputs: Floats) -> Floats:
        """What `loss` compares with the targets of these rows. For most models it is their `outputs`."""
        return outputs

    @property
    def classes(self) -> Array | None:
        """The class labels, in the order of the model's outputs. None for a regression."""
        return self.schema.classes

    def class_name(self, position: Any) -> str:
        """The label at this position of `classes`, as text."""
        assert self.classes is not None
        return str(self.classes[position])

    def input_weights(self) -> tuple[Floats, list[str]]:
        """The first layer's weights, with a row for each prepared input and then any others, and its units' names."""
        raise NotImplementedError

    def unit_classes(self) -> list[str]:
        """The class that each output unit speaks for. Two classes share one unit, which speaks for the later."""
        assert self.classes is not None
        return [str(label) for label in self.classes[int(len(self.classes) == 2) :]]

    def outputs(self, prepared: Floats) -> Floats:
        """`compute` for any number of rows, with pause points."""
        parts = [self.compute(prepared[rows]) for rows in chunks(len(prepared), self.rows_at_once)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def grid_outputs(self, grid: Grid) -> Floats:
        """Shaped (*grid.shape, outputs). Override it where a grid allows a short cut."""
        bands = chunks(len(grid.ys), self.rows_at_once // max(len(grid.xs), 1))
        parts = [self.outputs(grid.rows(band)) for band in bands]
        return np.concatenate(parts).reshape(*grid.shape, parts[0].shape[1])

    def prepare(self, X: Any) -> Floats:
        """The rows as the model sees them: gaps filled, categories encoded, and standardised if training was."""
        return self.schema.preparation.apply(X if isinstance(X, Inputs) else self._matched(as_inputs(X, kept=False)))

    def _matched(self, given: Inputs) -> Inputs:
        preparation = self.schema.preparation
        return in_training_terms(given, preparation.given_names, preparation.named, preparation.given_levels)

    def predict(self, X: Any) -> Array:
        """The predicted class or number for each row of `X`, which may take any form that `fit` accepts."""
        outputs = self.outputs(self.prepare(X))
        return self._as_given(outputs) if self.classes is None else self.classes.take(self.schema.decide(outputs))

    def score(self, X: Any, y: Any) -> float:
        """Accuracy on these rows, or R² for a regression. With several targets it is the mean of their R²."""
        predicted = self.predict(X)
        return mean_r2(y, predicted) if self.classes is None else accuracy(y, predicted, self.classes)

    def predict_grid(self, xs: Any, ys: Any = None) -> Floats:
        """The outputs at every (x, y), shaped (len(ys), len(xs), ...). A model of one input needs no `ys`."""
        preparation = self.schema.preparation
        width = len(preparation.features)
        if any(preparation.levels) or preparation.derivation or width > 2 or (width == 2 and ys is None):
            raise InputError("A grid needs a model of one or two numeric inputs, and values for each.")
        across, up = _axis(xs), _axis([0.0] if ys is None else ys)
        centre, scale = preparation.scaling.centre, preparation.scaling.scale
        across, up = (across - centre[0]) / scale[0], (up - centre[-1]) / scale[-1]
        axes = (0, 1 if width == 2 else None)
        outputs = self.grid_outputs(Grid.along(np.zeros(width), axes, np.sort(across), np.sort(up)))
        if (across[1:] < across[:-1]).any() or (up[1:] < up[:-1]).any():
            outputs = outputs[np.ix_(up.argsort().argsort(), across.argsort().argsort())]
        return self._as_given(outputs[0] if ys is None else outputs)

    def explain(self, x: Any) -> Explanation:
        """A sentence and formulas that work out the prediction for one example, from its inputs to the answer."""
        preparing, reason = self.explain_in_parts(x if isinstance(x, Inputs) else self._matched(as_row(x)))
        return replace(reason, formulas=(*preparing, *reason.formulas))

    def working(self, x: Any) -> Working:
        """The whole working of the prediction for one example, in numbered sections. `str` gives it as text."""
        return self.explain(x).working()

    def explain_in_parts(self, row: Inputs, most: int | None = None) -> tuple[list[Formula], Explanation]:
        """How at most `most` inputs are prepared, and the learner's own explanation, whose working has them all."""
        model = self.explainer(row)
        preparation, reason = model.schema.preparation, roles.explain_prediction(model, model.prepare(row)[0])
        if self.schema.threshold is not None:
            score, names = self.compute(self.prepare(row))[0, 1], (self.class_name(0), self.class_name(1))
            reason = explain_threshold(reason, score, self.schema.threshold, names, isinstance(self, ProbabilityModel))

        def sections() -> list[Section]:
            return [_example_section(row, preparation), *reason.working().sections]

        return preparation.explain(row, most), replace(reason, sections=sections)

    def unscaled(self) -> Self:
        """The same function with weights in the user's units, for a model that can be written so."""
        return self

    @lazy
    def _unscaled(self) -> "Model":
        return self if self.schema.preparation.scaling.is_identity else self.unscaled()

    @property
    def output_size(self) -> float:
        """The scale of the outputs, against which rounding error is judged."""
        return 1.0

    def explainer(self, row: Inputs) -> "Model":
        """The model to work a prediction on: the unscaled one, unless its terms cancel so far that it loses digits."""
        with np.errstate(all="ignore"):
            plain = self._unscaled
            if plain is self:
                return self
            ours, theirs = (model.compute(model.prepare(row)) for model in (self, plain))
            agrees = np.allclose(theirs, ours, _AGREEMENT, _AGREEMENT * self.output_size)
        return plain if agrees and ours.argmax() == theirs.argmax() else self

    def _as_given(self, outputs: Floats) -> Floats:
        is_flat = self.classes is None and outputs.shape[-1] == 1 and not self.schema.column_target
        return outputs[..., 0] if is_flat else outputs

    if not TYPE_CHECKING:  # or every misspelt attribute would pass the type checker

        def __getattr__(self, name):
            if hint := model_hint(self, name):
                raise AttributeError(hint)
            return object.__getattribute__(self, name)

    def __getstate__(self) -> dict[str, Any]:
        """Copies and pickles leave out what has been cached."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __str__(self) -> str:
        return self.describe()

    def __repr__(self) -> str:
        return cut_short(self.describe())

    def _repr_html_(self) -> str:
        diverged = markup.paragraph("Training diverged.") if self.status == "diverged" else ""
        return markup.output(roles.display(self), diverged)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ProbabilityModel(Model):
    """A model whose outputs for classes are probabilities."""

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class for each row of `X`, with one column for each of `classes`."""
        if self.classes is None:
            raise InputError("A regression predicts numbers, so it has no class probabilities.")
        return self.outputs(self.prepare(X))


def _example_section(row: Inputs, preparation: Preparation) -> Section:
    def value(position: int) -> Entry:
        column = input_column(row, position, row.dates)
        given = column.values[0]
        if column.kind == "number" and not np.isnan(given):
            return given
        text = column.spell(given) or "missing"
        return text if len(text) <= _LONGEST_CELL else f"{' '.join(text[:_LONGEST_CELL].split())}…"

    count, preparing = len(row.names), preparation.explain(row)
    blocks: list[Block]
    if count <= _MOST_INPUTS_ACROSS:
        names = [literal(name) if row.named else name for name in row.names]
        blocks = [ValueTable.of(names, [Row([value(position) for position in range(count)])])]
    else:
        blocks = [ValueTable(("input", "value"), count, lambda position: Row((row.names[position], value(position))))]
    blocks += preparation.word_notes(row)
    if len(preparing) <= _MOST_INPUTS_ACROSS:
        return Section("The example", [*blocks, *preparing])
    return Section("The example", [*blocks, Details("How each input is prepared", lambda: preparing)])


def _axis(values: Any) -> Floats:
    axis = np.asarray(values, dtype=float)
    if axis.ndim != 1 or not len(axis) or np.isnan(axis).any():
        raise InputError("Each axis of a grid must be a list of numbers.")
    check_size(axis[:, None], ["A grid's axis"])
    return axis
