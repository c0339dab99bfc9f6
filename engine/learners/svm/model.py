"""A trained SVM: one machine for each pair of classes, or a single one for regression."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ...arrays import Floats, Ints
from ...core.model import Model
from ...data.grid import Grid
from ...errors import InputError
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number
from ...explain.notation import ROUNDING_ERROR, counted, figure, weight_symbol
from ...explain.sums import products, summed
from ...lazy import lazy
from ...pausing import chunks, pause_point
from ...picking import leading
from .kernels import Kernel, Linear

_WORKED_SHARES = 2
_DENSE_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = Σ β·K(vector, x) + bias. It is positive for the later class of its pair."""

    pair: tuple[int, int]  # positions in the model's classes; (0, 0) for regression
    support: Ints  # the training rows whose β is not 0, ascending
    betas: Floats
    bias: float
    steps: int  # that it has taken


class Tally:
    """The duels between classes at many points, shaped (classes, points)."""

    def __init__(self, classes: int, machines: Iterable[Machine], scores: Iterable[Floats], points: int) -> None:
        self.votes, self.totals = np.zeros((classes, points), dtype=np.int32), np.zeros((classes, points))
        self.weakest = np.full((classes, points), np.inf)
        self._entered = np.zeros(classes, dtype=bool)
        for machine, score in zip(machines, scores, strict=True):
            pause_point()
            for side, signed in zip(machine.pair, (-score, score), strict=True):
                self.votes[side] += signed > 0
                self.totals[side] += signed
                np.minimum(self.weakest[side], signed, out=self.weakest[side])
                self._entered[side] = True

    def standings(self, points: Ints | slice = slice(None)) -> Floats:
        """The votes, plus less than a third of a vote for the summed scores, which settles ties."""
        totals = self.totals[:, points]
        return self.votes[:, points] + totals / (3 * (np.abs(totals) + 1))

    def outputs(self) -> Floats:
        """Each class's score in its weakest duel. Where none wins them all, the vote's winner is put just ahead."""
        scores, entered = np.empty_like(self.weakest), self._entered
        for part in chunks(scores.shape[1], 200_000 // len(scores)):
            block = scores[:, part]
            block[:] = self.weakest[:, part]
            if not entered.all():
                block[~entered] = block[entered].min(axis=0) - 1
            open_points = np.flatnonzero(self.votes[:, part].max(axis=0) < len(scores) - 1)
            standings = np.where(entered[:, None], self.standings(open_points + part.start), -np.inf)
            winners, contested = standings.argmax(axis=0), block[:, open_points]
            behind = contested.argmax(axis=0) != winners
            best = contested.max(axis=0)[behind]
            block[winners[behind], open_points[behind]] = best + 1e-9 * (1 + np.abs(best))
        return scores.T


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SVMModel(Model):
    kernel: Kernel
    machines: tuple[Machine, ...]  # those that have been started
    support: Ints  # the training rows that any machine uses, ascending
    support_vectors: Floats  # the same rows, prepared
    support_rows: Ints  # their places in the data set

    decisive_gap: ClassVar[float] = 2.0  # reached on the margin

    @property
    def rows_at_once(self) -> int:
        return 1_000_000 // (len(self.machines) + self.support_vectors.shape[1] + 8)

    @property
    def weights(self) -> Floats:
        """w of a linear kernel, on the prepared inputs. With more than two classes, a row a machine."""
        if not isinstance(self.kernel, Linear):
            raise InputError("Only a linear kernel has one weight an input.")
        normals = self.kernel.normal(self.support_vectors, self._betas)
        return normals if self._has_duels else normals[0]

    @property
    def bias(self) -> float | Floats:
        biases = np.array([machine.bias for machine in self.machines])
        if isinstance(self.kernel, Linear):
            biases = biases - self.weights @ self.kernel.origin
        return biases if self._has_duels else float(biases[0])

    @property
    def _has_duels(self) -> bool:
        return self.classes is not None and len(self.classes) > 2

    def places(self, machine: Machine) -> Ints:
        """Where a machine's support vectors are among the model's."""
        return np.searchsorted(self.support, machine.support)

    @lazy
    def _betas(self) -> Any:
        """Shaped (machines, support vectors), so that machines share their kernel values."""
        shape = len(self.machines), len(self.support)
        machines = np.repeat(np.arange(shape[0]), [len(machine.support) for machine in self.machines])
        vectors = np.concatenate([self.places(machine) for machine in self.machines])
        values = np.concatenate([machine.betas for machine in self.machines])
        if shape[0] * shape[1] > _DENSE_CELLS:
            from scipy.sparse import csr_array

            return csr_array((values, (machines, vectors)), shape)
        betas = np.zeros(shape)
        betas[machines, vectors] = values
        return betas

    def scores(self, prepared: Floats) -> Floats:
        """f(x), shaped (machines, rows)."""
        biases = np.array([machine.bias for machine in self.machines])
        return self.kernel.sums(self.support_vectors, self._betas, prepared) + biases[:, None]

    def combine(self, scores: Iterable[Floats], points: int) -> Floats:
        """The outputs, from each machine's scores in turn."""
        if self._has_duels:
            return self._tally(scores, points).outputs()
        (score,) = scores
        return score[:, None] if self.classes is None else np.array([-score, score]).T

    def _tally(self, scores: Iterable[Floats], points: int) -> Tally:
        assert self.classes is not None
        return Tally(len(self.classes), self.machines, scores, points)

    def compute(self, prepared: Floats) -> Floats:
        return self.combine(self.scores(prepared), len(prepared))

    def grid_scores(self, machine: Machine, grid: Grid) -> Floats:
        return self.kernel.grid_sums(self.support_vectors[self.places(machine)], machine.betas, grid) + machine.bias

    def grid_outputs(self, grid: Grid) -> Floats:
        scores = (self.grid_scores(machine, grid).ravel() for machine in self.machines)
        return self.combine(scores, grid.shape[0] * grid.shape[1]).reshape(*grid.shape, -1)

    def decision_function(self, X: Any) -> Floats:
        """f(x), one a row. With more than two classes, each class's votes, with ties settled by the scores."""
        prepared = self.prepare(X)
        parts = (self.scores(prepared[rows]) for rows in chunks(len(prepared), self.rows_at_once))
        return np.concatenate(
            [self._tally(part, part.shape[1]).standings().T if self._has_duels else part[0] for part in parts]
        )

    def duel_name(self, machine: Machine) -> str:
        return " against ".join(map(self.class_name, machine.pair))

    def deciding_machine(self, prepared: Floats) -> Machine:
        """The winning class's closest duel at one prepared row."""
        if not self._has_duels:
            return self.machines[0]
        scores = self.scores(prepared[None])
        winner = int(self.combine(scores, 1).argmax())
        duels = [i for i, machine in enumerate(self.machines) if winner in machine.pair]
        return self.machines[min(duels, key=lambda i: scores[i, 0] * (1 if self.machines[i].pair[1] == winner else -1))]

    def likenesses(self, machine: Machine, prepared: Floats) -> Floats:
        """K between one prepared row and each of a machine's support vectors."""
        return self.kernel.against(self.support_vectors[self.places(machine)])(prepared[None])[0]

    def reason(self, prepared: Floats) -> Explanation:
        machine = self.deciding_machine(prepared)
        places, likenesses = self.places(machine), self.likenesses(machine, prepared)
        shares = machine.betas * likenesses
        order = leading(np.abs(shares))
        rows = self.support_rows[places[order]].tolist()
        marks = [Mark("row", row) for row in rows[:6]]
        lines = []
        for i, row, mark in zip(order[:_WORKED_SHARES], rows, marks, strict=False):
            rule, work = self.kernel.worked(self.support_vectors[places[i]], prepared, mark)
            lines.append(Formula(f"K(point {row + 1}, here)", likenesses[i], rule, work, mark))
            rule, work = "β · K" if self.classes is None else "α·y · K", Number(machine.betas[i], mark) * likenesses[i]
            lines.append(Formula(f"share of point {row + 1}", shares[i], rule, work, mark))
        score = float(shares.sum()) + machine.bias
        work = summed(shares[order], lambda i: marks[i]) + machine.bias
        lines.append(Formula("f", score, f"Σ shares + {self.bias_symbol}", work))
        if isinstance(self.kernel, Linear) and self.bias_symbol != "b":
            lines.append(self._in_user_units(self.kernel, machine, prepared, score))
        return Explanation(self._verdict(machine, score, prepared), tuple(lines), tuple(marks[:_WORKED_SHARES]))

    @property
    def bias_symbol(self) -> str:
        """For a machine's own bias, which belongs to inputs that may be standardised or measured from nearby."""
        moved = isinstance(self.kernel, Linear) and bool(self.kernel.origin.any())
        return weight_symbol("b", moved or not self.schema.preparation.scaling.is_identity)

    def _in_user_units(self, kernel: Linear, machine: Machine, prepared: Floats, score: float) -> Formula:
        """A linear machine's score, as a weighted sum of the inputs as they were given."""
        scaling = self.schema.preparation.scaling
        weights = kernel.normal(self.support_vectors[self.places(machine)], machine.betas) / scaling.scale
        bias = machine.bias - weights @ scaling.undo(kernel.origin)
        inputs = scaling.undo(prepared)
        inputs[np.abs(inputs) <= ROUNDING_ERROR * np.abs(scaling.centre)] = 0.0
        return Formula("f", score, "Σ w · x + b", products(weights, inputs) + float(bias))

    def _verdict(self, machine: Machine, score: float, prepared: Floats) -> str:
        vectors = counted(len(machine.support), "support vector")
        if self.classes is None:
            return f"The bias and the shares of {vectors} add up to {figure(score)}."
        winner = int(self.compute(prepared[None]).argmax())
        name = self.class_name(winner)
        if not self._has_duels:
            side = "above 0" if winner else "not above 0"
            return f"The bias and the shares of {vectors} make a score {side}: class {name}. It is not a probability."
        votes = self._tally(self.scores(prepared[None]), 1).votes[:, 0]
        tie = ", and the summed scores settle the tie" if (votes == votes[winner]).sum() > 1 else ""
        return (
            f"{name} wins {counted(int(votes[winner]), 'duel')} of {len(self.classes) - 1}{tie}. Its closest is "
            f"{self.duel_name(machine)}, where a score above 0 means {self.class_name(machine.pair[1])}."
        )

    def describe(self) -> str:
        machines = f" in {counted(len(self.machines), 'machine')}" if self._has_duels else ""
        kernel = type(self.kernel).__name__.lower()
        return f"SVM with a {kernel} kernel and {counted(len(self.support), 'support vector')}{machines}"
