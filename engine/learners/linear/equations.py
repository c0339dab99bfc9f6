"""A system of linear equations A·w = b in a working: its numbers, its solution by elimination, and a check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...explain.expression import Mark, Number
from ...explain.formula import Formula
from ...explain.sums import products
from ...explain.working import Block, Details, Entry, Row, Rule, ValueTable
from .working import lines_or_table

MOST_ACROSS = 6  # unknowns in a system that is written as a matrix


@dataclass(frozen=True)
class Equations:
    """Linear equations to write out. The functions take positions among the unknowns, and are called on demand."""

    unknowns: Sequence[str]
    solution: Floats  # the learner's own
    row: Callable[[int], Floats]  # of A
    entry: Callable[[int, int], Formula]  # of A, worked out
    right: Callable[[int], Formula]  # of b, worked out
    right_name: str
    mark: Callable[[int], Mark]

    def table(self) -> list[Block]:
        """Each equation as a row of its coefficients, or for a large system each coefficient in a row."""
        size = len(self.unknowns)
        if size <= MOST_ACROSS:
            rows = [
                Row([str(j + 1), *(self.entry(j, k) for k in range(size)), self.right(j)], self.mark(j))
                for j in range(size)
            ]
            legend = "Each row is an equation. It has the numbers that multiply the unknowns, and then its right side."
            return [legend, ValueTable.of(["equation", *self.unknowns, self.right_name], rows)]
        return [
            Details(f"The {size**2:,} entries of the matrix", lambda: lines_or_table(self._nth_entry, size**2)),
            Details(f"The {size:,} right sides", lambda: lines_or_table(self.right, size)),
        ]

    def _nth_entry(self, place: int) -> Formula:
        return self.entry(*divmod(place, len(self.unknowns)))

    def solving(self) -> list[Block]:
        """By elimination where a calculator can follow it. Otherwise the solution, put back in as a check."""
        size = len(self.unknowns)
        if size <= MOST_ACROSS and (by_hand := self._elimination()):
            return by_hand

        def solved(j: int) -> Row:
            row = self.row(j)
            left = Formula(f"left side {j + 1}", float(row @ self.solution), work=products(row, self.solution))
            return Row((Rule(self.unknowns[j]), self.solution[j], left, self.right(j).result), self.mark(j))

        return [
            "These are solved by factorising the matrix. Putting the solution back into each equation checks it.",
            ValueTable(("unknown", "solution", "left side", "right side"), size, solved),
        ]

    def _elimination(self) -> list[Block]:
        """Empty if it would lose digits. The matrices here are positive definite, so no rows need be swapped."""
        size = len(self.unknowns)
        system = np.array([[*self.row(j), self.right(j).result] for j in range(size)])
        diagonal, stages = system.diagonal().copy(), []
        for pivot in range(size):
            if not system[pivot, pivot] > 1e-6 * diagonal[pivot]:
                return []
            if pivot < size - 1:
                system, stage = self._eliminated(system, pivot)
                stages += stage
        lines = []
        for j in reversed(range(size)):
            known = system[j, j + 1 : size], self.solution[j + 1 :]
            rest = Number(system[j, -1]) - products(*known) if j < size - 1 else Number(system[j, -1])
            work = rest / system[j, j]
            if not abs(work.value(17) - self.solution[j]) <= 1e-9 * np.abs(self.solution).max():
                return []
            # Where the answer is 0, the two ways leave different rounding errors.
            value = self.solution[j] if np.isclose(work.value(17), self.solution[j], 1e-9, 0) else work.value(17)
            lines.append(Formula(self.unknowns[j], value, work=work, mark=self.mark(j)))
        if not stages:
            return [*lines]
        return [*stages, "Then solve from the last equation upwards.", *lines]

    def _eliminated(self, system: Floats, pivot: int) -> tuple[Floats, list[Block]]:
        """The system without one more unknown in its later equations, and the table of those."""
        size, reduced, rows = len(system), system.copy(), []
        titles = [*(f"factor of {unknown}" for unknown in self.unknowns), self.right_name]
        for j in range(pivot + 1, size):
            factor = system[j, pivot] / system[pivot, pivot]
            reduced[j] -= factor * system[pivot]
            reduced[j, np.abs(reduced[j]) <= 1e-14 * np.abs(system[j])] = 0.0
            ratio = Number(system[j, pivot]) / system[pivot, pivot]
            cells: list[Entry] = [str(j + 1), Formula("f", factor, work=ratio)]
            for k in range(pivot + 1, size + 1):
                work = system[j, k] - factor * Number(system[pivot, k])
                cells.append(Formula(f"new {titles[k]}", reduced[j, k], work=work))
            rows.append(Row(cells, self.mark(j)))
        sentence = f"Take f times equation {pivot + 1} from each later one, which removes {self.unknowns[pivot]}."
        return reduced, [sentence, ValueTable.of(["equation", "f", *self.unknowns[pivot + 1 :], self.right_name], rows)]
