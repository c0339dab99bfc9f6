"""A trained SVM: one machine for each pair of classes, or a single one for regression."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ...arrays import Floats, Ints
from ...core.model import Model
from ...data.grid import Grid
from ...errors import InputError
from ...explain.notation import counted
from ...lazy import lazy
from ...pausing import chunks, pause_point
from .kernels import Kernel, Linear

_DENSE_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = Σ β·K(vector, x) + bias. It is positive for the later class of its pair."""

    pair: tuple[int, int]  # positions in the model's classes; (0, 0) for regression
    support: Ints  # the training rows whose β is not 0, ascending
    betas: Floats
    bias: float
    steps: int  # that it has taken


class Votes:
    """The machines' votes at many points, with each class's summed and lowest score. All are (classes, points)."""

    def __init__(self, classes: int, machines: Iterable[Machine], scores: Iterable[Floats], points: int) -> None:
        self.votes, self.totals = np.zeros((classes, points), dtype=np.int32), np.zeros((classes, points))
        self.lowest = np.full((classes, points), np.inf)
        self._entered = np.zeros(classes, dtype=bool)
        for machine, score in zip(machines, scores, strict=True):
            pause_point()
            for side, signed in zip(machine.pair, (-score, score), strict=True):
                self.votes[side] += signed > 0
                self.totals[side] += signed
                np.minimum(self.lowest[side], signed, out=self.lowest[side])
                self._entered[side] = True

    def ranking_scores(self, points: Ints | slice = slice(None)) -> Floats:
        """The votes, plus less than a third of a vote for the summed scores, which settles ties."""
        totals = self.totals[:, points]
        return self.votes[:, points] + totals / (3 * (np.abs(totals) + 1))

    def outputs(self) -> Floats:
        """Each class's lowest score against another. Where none beats all others, the vote's winner is put first."""
        scores, entered = np.empty_like(self.lowest), self._entered
        for part in chunks(scores.shape[1], 200_000 // len(scores)):
            block = scores[:, part]
            block[:] = self.lowest[:, part]
            if not entered.all():
                block[~entered] = block[entered].min(axis=0) - 1
            open_points = np.flatnonzero(self.votes[:, part].max(axis=0) < len(scores) - 1)
            ranking_scores = np.where(entered[:, None], self.ranking_scores(open_points + part.start), -np.inf)
            winners, contested = ranking_scores.argmax(axis=0), block[:, open_points]
            behind = contested.argmax(axis=0) != winners
            best = contested.max(axis=0)[behind]
            block[winners[behind], open_points[behind]] = best + 1e-9 * (1 + np.abs(best))
        return scores.T


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SVMModel(Model):
    """A trained SVM: its kernel, its support vectors and its machines."""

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
        return normals if self.has_many_classes else normals[0]

    @property
    def bias(self) -> float | Floats:
        """b, on the prepared inputs. With more than two classes, one a machine."""
        biases = np.array([machine.bias for machine in self.machines])
        if isinstance(self.kernel, Linear):
            biases = biases - self.weights @ self.kernel.origin
        return biases if self.has_many_classes else float(biases[0])

    @property
    def multipliers(self) -> Floats:
        """α, or β for regression, for each row of `support`. With more than two classes, a row a machine."""
        betas = np.zeros((len(self.machines), len(self.support)))
        for row, machine in zip(betas, self.machines, strict=True):
            row[self.places(machine)] = machine.betas if self.classes is None else np.abs(machine.betas)
        return betas if self.has_many_classes else betas[0]

    @property
    def margin_width(self) -> float | Floats:
        """2 / ‖w‖, on the prepared inputs. With more than two classes, one a machine."""
        if self.classes is None:
            raise InputError("A regression has a tube of width 2ε, and no margin.")
        widths = []
        for machine in self.machines:
            vectors = self.support_vectors[self.places(machine)]
            squared_norm = machine.betas @ self.kernel.sums(vectors, machine.betas, vectors)
            widths.append(2 / float(squared_norm) ** 0.5 if squared_norm > 0 else np.inf)
        return np.array(widths) if self.has_many_classes else widths[0]

    @property
    def has_many_classes(self) -> bool:
        """Whether there are more than two, so that several machines vote."""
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
        if self.has_many_classes:
            return self.votes(scores, points).outputs()
        (score,) = scores
        return score[:, None] if self.classes is None else np.array([-score, score]).T

    def votes(self, scores: Iterable[Floats], points: int) -> Votes:
        """The votes, from each machine's scores in turn."""
        assert self.classes is not None
        return Votes(len(self.classes), self.machines, scores, points)

    def compute(self, prepared: Floats) -> Floats:
        return self.combine(self.scores(prepared), len(prepared))

    def grid_scores(self, machine: Machine, grid: Grid) -> Floats:
        """f(x) of one machine, shaped like the grid."""
        return self.kernel.grid_sums(self.support_vectors[self.places(machine)], machine.betas, grid) + machine.bias

    def grid_outputs(self, grid: Grid) -> Floats:
        scores = (self.grid_scores(machine, grid).ravel() for machine in self.machines)
        return self.combine(scores, grid.shape[0] * grid.shape[1]).reshape(*grid.shape, -1)

    def decision_function(self, X: Any) -> Floats:
        """f(x), one a row. With more than two classes, each class's votes, with ties settled by the scores."""
        prepared = self.prepare(X)
        parts = (self.scores(prepared[rows]) for rows in chunks(len(prepared), self.rows_at_once))
        return np.concatenate(
            [self.votes(part, part.shape[1]).ranking_scores().T if self.has_many_classes else part[0] for part in parts]
        )

    def machine_name(self, machine: Machine) -> str:
        """Such as “A against B”."""
        return " against ".join(map(self.class_name, machine.pair))

    def deciding_machine(self, prepared: Floats) -> Machine:
        """The machine in which the winning class has its lowest score, at one prepared row."""
        if not self.has_many_classes:
            return self.machines[0]
        scores = self.scores(prepared[None])
        winner = int(self.combine(scores, 1).argmax())
        own = [i for i, machine in enumerate(self.machines) if winner in machine.pair]
        return self.machines[min(own, key=lambda i: scores[i, 0] * (1 if self.machines[i].pair[1] == winner else -1))]

    def kernel_values(self, machine: Machine, prepared: Floats) -> Floats:
        """K between one prepared row and each of a machine's support vectors."""
        return self.kernel.against(self.support_vectors[self.places(machine)])(prepared[None])[0]

    def describe(self) -> str:
        machines = f" in {counted(len(self.machines), 'machine')}" if self.has_many_classes else ""
        kernel = type(self.kernel).__name__.lower()
        return f"SVM with a {kernel} kernel and {counted(len(self.support), 'support vector')}{machines}"
