"""The rows of one training step, and the sums over them, written out."""

from collections.abc import Callable

import numpy as np

from ....arrays import Floats, Ints
from ....core.set_up import row_name
from ....explain.expression import TRAINING_CURVE, Expression, Mark, Number, total
from ....explain.formula import Formula
from ....explain.sums import shortened
from ....lazy import lazy
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ..run import MLPRun, Passes
from .backward import RowPasses
from .symbols import neuron_mark

_MOST_ROWS_KEPT = 256


class Batch:
    """The step that follows a state. One of its rows is worked in full: the selected one, or else the first.

    Only the first rows' passes are kept, so a large batch costs no more than a small one. A place is a row's position
    in the batch.
    """

    def __init__(self, run: MLPRun, before: DescentState, focus: Mark | None, rows: Ints | None = None) -> None:
        """`rows` are positions among the training rows, to take in place of the step's own."""
        self.run, self.before, self.model = run, before, run.model(before)
        self.rows = run.batch_after(before) if rows is None else rows
        self._kept_count = min(len(self.rows), _MOST_ROWS_KEPT, run.rows_at_once)
        self.worked_place = 0
        if focus and focus.kind == "row":
            self.worked_place = int(np.argmax(run.problem.rows[self.rows] == focus.key))  # 0 if it is in another batch

    def __len__(self) -> int:
        return len(self.rows)

    def _passes(self, places: slice) -> Passes:
        run, rows = self.run, self.rows[places]
        with np.errstate(all="ignore"):
            return run.passes(self.before.parameters, run.inputs[rows], run.targets[rows])

    @lazy
    def _kept(self) -> Passes:
        return self._passes(slice(self._kept_count))

    def row(self, place: int) -> RowPasses:
        passes, at = (self._kept, place) if place < self._kept_count else (self._passes(slice(place, place + 1)), 0)
        return RowPasses(self.run, self.model, int(self.rows[place]), passes, at)

    @lazy
    def worked(self) -> RowPasses:
        return self.row(self.worked_place)

    def row_title(self, place: int) -> str:
        return f"row {row_name(self.run, self.rows[place])}"

    def _mean(
        self, term: Callable[[int], Expression], kept: Floats, mean: Callable[[], float], most: int
    ) -> Expression:
        """The mean of a term for each row. `kept` has the first rows' values; the rest follow from the true mean."""

        def rest(first: int) -> float:
            return float(kept[first:].sum() if len(kept) == len(self) else mean() * len(self) - kept[:first].sum())

        return total(shortened(len(self), most, term, rest)) / len(self)

    def mean_error(self, name: str = "batch loss") -> Formula:
        run = self.run
        kept = run.head.weighted_losses(self._kept.sums[-1], run.targets[self.rows[: self._kept_count]])
        mean = float(kept.mean())
        if len(kept) < len(self):
            with np.errstate(all="ignore"):
                mean = run.mean_loss(self.before.parameters, run.inputs[self.rows], run.targets[self.rows])

        def term(place: int) -> Number:
            loss = kept[place] if place < len(kept) else self.row(place).error().result
            return Number(loss, run.row_mark(self.rows[place]))

        return Formula(name, mean, "mean(E)", self._mean(term, kept, lambda: mean, 6), TRAINING_CURVE)

    def _ends(self, passes: Passes, position: int) -> tuple[Floats, Floats]:
        """For each row, δ at the end of a link and the value a that comes along it."""
        layer, source, target = self.model.architecture.link(position)
        deltas, values = passes.deltas[layer][:, target], passes.values[layer]
        return deltas, values[:, source] if source < values.shape[1] else np.ones(len(deltas))

    def link_factors(self, position: int, place: int = 0) -> tuple[Number, Number]:
        """δ and a of one link for one row. They light their neurons, or, among several rows, their row."""
        kept = place < self._kept_count
        passes = self._kept if kept else self._passes(slice(place, place + 1))
        delta, a = (each[place if kept else 0] for each in self._ends(passes, position))
        if len(self) > 1:
            mark = self.run.row_mark(self.rows[place])
            return Number(delta, mark), Number(a, mark)
        layer, source, target = self.model.architecture.link(position)
        from_neuron = neuron_mark(layer, source) if self.run.penalised[position] else None
        return Number(delta, neuron_mark(layer + 1, target)), Number(a, from_neuron)

    def gradient(self, position: int) -> Formula:
        run, before = self.run, self.before
        rule = "δ · a" if run.penalised[position] else "δ"

        def term(place: int) -> Expression:
            delta, a = self.link_factors(position, place)
            return delta * a if run.penalised[position] else delta

        def mean() -> float:
            w = before.parameters[position]
            l1 = run.l1[position] * np.sign(w) if run.learner.only_shrinks else 0.0
            return float(run.gradient_after(before)[position] - run.l2[position] * w - l1)

        if len(self) == 1:
            return descent.explain_gradient(run, before, position, rule, term(0))
        work = self._mean(term, np.multiply(*self._ends(self._kept, position)), mean, 4)
        return descent.explain_gradient(run, before, position, f"mean({rule})", work)
