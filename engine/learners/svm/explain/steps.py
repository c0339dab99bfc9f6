"""What one step of SMO did: how it chose its pair, how far it moved them, and the machine that results."""

import math

import numpy as np

from ....arrays import Floats, Ints
from ....core import roles
from ....core.set_up import rows_table
from ....explain.explanation import Explanation
from ....explain.expression import Expression, Mark, Number, smallest
from ....explain.formula import Formula
from ....explain.notation import counted, subscript
from ....explain.working import FIRST_ROWS, Block, Entry, Row, Rule, Section, ValueTable, on_request
from ....picking import leading
from ..algorithm import SVMRun, SVMState
from .machine import WorkedMachine, limit_symbol
from .symbols import letter, shown, signed


@roles.explain_step.register
def explain_step(run: SVMRun, before: SVMState | None, after: SVMState, focus: Mark | None) -> Explanation:
    machine = WorkedMachine(run, after)
    if before is None:
        return _explain_start(machine)
    step = _WorkedPair(machine, before)
    formulas = step.violation(), step.between(), step.curvature(), step.size(), *step.updates()
    return Explanation(step.sentence(), formulas, step.marks, step.sections)


def _explain_start(machine: WorkedMachine) -> Explanation:
    sentence = "Every multiplier starts at 0, so there are no support vectors and f is just the bias."
    if machine.state.stopped:
        sentence = "Every point already lies inside a flat tube, so there is nothing to learn."

    def sections() -> list[Section]:
        return [
            machine.set_up(),
            Section("The training rows", [machine.training_rows()]),
            Section("The first machine", [*_gain_and_cost(machine), *machine.multipliers(), machine.bias()]),
            Section("Is it the best?", machine.stopping()),
        ]

    return Explanation(sentence, (machine.bias(), *machine.scaled_settings()), sections=sections)


def _gain_and_cost(machine: WorkedMachine) -> list[Block]:
    multiplier = signed(machine.model)
    residual = Rule(f"r = y − Σ {multiplier} · K", "a point's residual, without the bias")
    if machine.solver.classifies:
        return [residual, "Raising a point's α·y gains r, and lowering it costs r, where the limits on α allow either."]
    return [
        residual,
        "Raising a point's β gains r − ε, or r + ε while β is below 0. Lowering it costs r + ε, or r − ε while β is "
        "above 0. A β that is at its limit can go no further.",
    ]


class _WorkedPair:
    """The formulas and sections of one step. `side` is 0 for point i, whose β rose, and 1 for point j."""

    def __init__(self, machine: WorkedMachine, before: SVMState) -> None:
        assert machine.progress.move is not None
        self.machine, self.model, self.solver = machine, machine.model, machine.solver
        self.before, self.move = before, machine.progress.move
        self.marks = tuple(map(machine.mark, self.move.points))
        self.numbers = [machine.number(point) for point in self.move.points]
        self.indices = [subscript(number) for number in self.numbers]

    def sentence(self) -> str:
        machine, (i, j) = self.machine, self.numbers
        edge = "margin" if self.solver.classifies else "tube"
        sentence = f"Points i = {i} and j = {j} disagree on where the {edge} lies."
        for number, point, new in zip(self.numbers, self.move.points, self.move.new, strict=True):
            if new == 0:
                sentence += f" Point {number} stops being a support vector."
            elif abs(new) == self.solver.limits[point]:
                sentence += f" Point {number} reaches the limit {limit_symbol(self.model)}."
        if self.model.has_many_classes:
            sentence = f"{self.model.machine_name(machine.machine)}. {sentence}"
        if machine.progress.optimal:
            ending = "learning stops" if machine.state.stopped else "this machine is done"
            sentence += f" After this move no pair can improve it, so {ending}."
        return sentence

    def violation(self) -> Formula:
        (gain, cost), (i, j) = self.move.residuals, self.indices
        work = Number(gain, self.marks[0]) - Number(cost, self.marks[1])
        if self.solver.classifies:
            return Formula("v", gain - cost, f"r{i} − r{j}", work, remark="the violation, with r = y − Σ α·y·K")
        return Formula("v", gain - cost, f"gain{i} − cost{j}", work, remark="the violation: each is y − Σ β·K ± ε")

    def _kernel_value(self, name: str, value: float, first: int, second: int) -> Formula:
        points = self.solver.points
        rule, work = self.solver.kernel.worked(points[first], points[second], self.machine.mark(first))
        return Formula(name, value, rule, work)

    def between(self) -> Formula:
        return self._kernel_value("K(i, j)", self.move.between, *self.move.points)

    def curvature(self) -> Formula:
        first, second = map(Number, self.move.diagonal, self.marks)
        work = first + second - 2 * Number(self.move.between)
        return Formula("η", self.move.curvature, "K(i, i) + K(j, j) − 2 · K(i, j)", work, remark="the curvature")

    def room(self, side: int) -> Formula:
        """How far a multiplier can go before it meets 0 or C."""
        old, room, mark = self.move.old[side], self.move.rooms[side], self.marks[side]
        name, symbol = f"room{self.indices[side]}", letter(self.model) + self.indices[side]
        if math.isinf(room):
            return Formula(name, room, mark=mark, remark="it moves away from 0, and has no limit")
        size = symbol if self.solver.classifies else f"abs({symbol})"
        shrinks = old < 0 if side == 0 else old > 0
        if shrinks:
            return Formula(name, room, size, mark=mark, remark="it moves towards 0")
        limit: Expression = Number(self.solver.C)
        if self.machine.run.class_weights:
            limit = Number(self.solver.weights[self.move.points[side]], mark) * limit
        work = limit - Number(abs(old), mark)
        return Formula(name, room, f"{limit_symbol(self.model)} − {size}", work, mark, "it moves away from 0")

    def size(self) -> Formula:
        move = self.move
        limits: dict[str, Expression] = {}
        if move.curvature > 0:
            limits["v / η"] = Number(move.residuals[0] - move.residuals[1]) / move.curvature
        for index, room, mark in zip(self.indices, move.rooms, self.marks, strict=True):
            if math.isfinite(room):
                limits[f"room{index}"] = Number(room, mark)
        if list(limits) == ["v / η"]:
            return Formula("δ", move.size, "v / η", limits["v / η"])
        return Formula("δ", move.size, f"min({', '.join(limits)})", smallest(*limits.values()))

    def updates(self) -> list[Formula]:
        lines = []
        for side, (index, mark) in enumerate(zip(self.indices, self.marks, strict=True)):
            symbol, old = letter(self.model) + index, Number(shown(self.model, self.move.old[side]), mark)
            falls = side == 1
            if self.solver.classifies and self.solver.targets[self.move.points[side]] < 0:
                falls = not falls
            rule, work = (f"{symbol} − δ", old - self.move.size) if falls else (f"{symbol} + δ", old + self.move.size)
            lines.append(Formula(symbol, shown(self.model, self.move.new[side]), rule, work, mark, assigns=True))
        return lines

    def sections(self) -> list[Section]:
        machine, move = self.machine, self.move
        own = [
            self._kernel_value(f"K({name}, {name})", value, point, point)
            for name, value, point in zip("ij", move.diagonal, move.points, strict=True)
        ]
        if move.curvature <= 0:
            clipping = "With no curvature, the dual rises all the way to a limit."
        elif move.size < (move.residuals[0] - move.residuals[1]) / move.curvature:
            clipping = "The best step, v / η, would pass a limit, so it is clipped."
        else:
            clipping = "The best step, v / η, fits within the limits, so it is not clipped."
        balance = f"Point i's {signed(self.model)} rises by δ and point j's falls by δ, so their sum stays the same."
        result = "The bias and the margin" if self.solver.classifies else "The bias and the weights"
        first, second = self._choices()
        pair = rows_table(machine.run, machine.rows[list(move.points)])
        return [
            machine.set_up(),
            Section("Choose i", first),
            Section("Choose j", second),
            Section("The best step", [pair, self.violation(), *own, self.between(), self.curvature()]),
            Section("Clip it", [self.room(0), self.room(1), self.size(), clipping]),
            Section("Update", [balance, *self.updates(), *machine.multipliers()]),
            Section(result, [machine.bias(), *machine.margin()]),
            Section("Is it the best?", machine.stopping()),
        ]

    def _choices(self) -> tuple[list[Block], list[Block]]:
        machine, solver = self.machine, self.solver
        same_machine = len(self.before.finished) == len(machine.state.finished)
        progress = self.before.progress if same_machine else solver.first()
        active, (gains, costs) = progress.round.active, solver.gains_and_costs(progress)
        i, j = np.searchsorted(active, self.move.points).tolist()
        order = _chosen_first(gains, i) if len(active) > FIRST_ROWS else np.arange(len(active))

        def row(place: int) -> Row:
            at = int(order[place])
            point = int(active[at])
            residual = machine.residual(progress, point, progress.residuals[at])
            prices: list[Entry] = [value if math.isfinite(value) else "–" for value in (gains[at], costs[at])]
            cells = machine.name(point), solver.targets[point], shown(self.model, progress.betas[at]), residual
            return Row((*cells, *prices), machine.mark(point), at == i)

        aside = len(machine.rows) - len(active)
        first: list[Block] = [
            *_gain_and_cost(machine),
            *([f"This leaves out {counted(aside, 'point')} that no pair could use for now."] if aside else []),
            ValueTable(("point", "y", letter(self.model), "r", "gain", "cost"), len(active), row),
            f"The largest gain is that of point {self.numbers[0]}, so i = {self.numbers[0]}.",
        ]
        second: list[Block] = [
            "A partner k must cost less than i gains. The rise is what an unclipped step with k would add to the dual.",
            Rule("v = gain of i − cost of k"),
            Rule("η = K(i, i) + K(k, k) − 2 · K(i, k)"),
            Rule("rise = v² / (2 · η)"),
            *on_request("Every partner", lambda: [self._partners(active, costs, j)], machine.is_small),
            f"The largest rise is that of point {self.numbers[1]}, so j = {self.numbers[1]}.",
        ]
        return first, second

    def _partners(self, active: Ints, costs: Floats, j: int) -> ValueTable:
        """The solver keeps only its choice, so the others' kernel values are computed again here."""
        machine, kernel, move = self.machine, self.solver.kernel, self.move
        gain, able = move.residuals[0], np.flatnonzero(costs < move.residuals[0])
        points, chosen = self.solver.points[active[able]], int(np.searchsorted(able, j))
        between = kernel.against(points)(self.solver.points[move.points[0]][None])[0]
        diagonal = kernel.diagonal(points)
        violations, curvatures = gain - costs[able], move.diagonal[0] + diagonal - 2 * between
        between[chosen], curvatures[chosen] = move.between, move.curvature
        rises = np.divide(violations**2, 2 * curvatures, out=np.full(len(able), np.inf), where=curvatures > 0)
        order = _chosen_first(rises, chosen)

        def row(place: int) -> Row:
            k = int(order[place])
            point, v, eta = int(active[able[k]]), violations[k], curvatures[k]
            work = Number(v) ** 2 / (2 * Number(eta)) if eta > 0 else None
            cells = (
                Formula("v", v, "gain of i − cost of k", Number(gain) - costs[able[k]]),
                self._kernel_value("K(k, k)", diagonal[k], point, point),
                self._kernel_value("K(i, k)", between[k], move.points[0], point),
                Formula("η", eta, work=Number(move.diagonal[0]) + diagonal[k] - 2 * Number(between[k])),
                Formula("rise", rises[k], "v² / (2 · η)", work),
            )
            return Row((machine.name(point), *cells), machine.mark(point), k == chosen)

        return ValueTable(("point k", "v", "K(k, k)", "K(i, k)", "η", "rise"), len(able), row)


def _chosen_first(values: Floats, chosen: int) -> Ints:
    """Positions from the largest value down. The solver's choice leads any that tie with it."""
    order = leading(values)
    return np.append(chosen, order[order != chosen])
