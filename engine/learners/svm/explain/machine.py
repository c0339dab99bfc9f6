"""The machine in training, at one step: its problem, its residuals, its bias, its margin and its costs."""

import math

import numpy as np

from ....arrays import Floats
from ....core.class_weights_working import class_weight_blocks
from ....core.set_up import row_name, rows_table, scaling_blocks
from ....explain.expression import Expression, Mark, Number, absolute, largest
from ....explain.formula import Formula
from ....explain.notation import counted, digits_against, figure
from ....explain.sums import products, summed
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable, on_request
from ....lazy import lazy
from ..algorithm import SVMRun, SVMState
from ..kernels import Linear
from ..model import SVMModel
from ..solver import SMALL, SolverState
from .symbols import (
    bias_symbol,
    input_columns,
    kernel_blocks,
    labels_sentence,
    letter,
    margin_formula,
    score_rule,
    shown,
    signed,
    user_unit_blocks,
    w_symbol,
    weight_blocks,
    weighted,
)


def limit_symbol(model: SVMModel) -> str:
    """What no multiplier may pass."""
    return "q · C" if model.schema.class_weights else "C"


class WorkedMachine:
    """The machine that a state's step belongs to. A `point` is a position among that machine's own training rows."""

    def __init__(self, run: SVMRun, state: SVMState) -> None:
        self.run, self.state, self.progress = run, state, state.progress
        self.model = run.model(state)
        self.machine = self.model.machines[-1]
        self.rows, self.solver = run.solver(len(state.finished))
        self.is_small = len(self.rows) <= SMALL

    def mark(self, point: int) -> Mark:
        return self.run.row_mark(self.rows[point])

    def name(self, point: int) -> str:
        return row_name(self.run, self.rows[point])

    def number(self, point: int) -> int:
        """The point's number in the whole data set, from 1."""
        return int(self.run.problem.rows[self.rows[point]]) + 1

    @lazy
    def betas(self) -> Floats:
        return self.progress.all_betas()

    @lazy
    def residuals(self) -> Floats:
        return self.solver.all_residuals(self.progress)

    def residual(self, progress: SolverState, point: int, value: float) -> Formula:
        """A point's residual under the multipliers of `progress`. `value` is the solver's own."""
        solver, betas = self.solver, progress.all_betas()
        support = np.flatnonzero(betas)
        values = solver.kernel.against(solver.points[point][None])(solver.points[support])[:, 0]
        sum_of_shares = weighted(self.model, betas[support], values, lambda k: self.mark(support[k]))
        work = Number(solver.targets[point], self.mark(point)) - sum_of_shares
        return Formula("r", value, f"y − Σ {signed(self.model)} · K", work, self.mark(point))

    def scaled_settings(self) -> list[Formula]:
        run = self.run
        settings = ("C", run.learner.C, run.C), ("ε", run.learner.epsilon, run.epsilon)
        return [
            Formula(name, value, "setting · deviation of y", Number(given) * run.unit)
            for name, given, value in settings
            if run.unit != 1 and math.isfinite(given)
        ]

    def set_up(self) -> Section:
        run, model, is_hard = self.run, self.model, self.solver.is_hard
        blocks: list[Block] = []
        if model.has_many_classes:
            blocks.append(
                f"Machine {len(model.machines):,} of {len(run.pairs):,}, {model.machine_name(self.machine)}, "
                f"learns from the {counted(len(self.rows), 'point')} of those classes."
            )
        if model.classes is not None:
            blocks.append(labels_sentence(model, self.machine))
        blocks += [*scaling_blocks(run), *self.scaled_settings(), score_rule(model), *kernel_blocks(model)]
        if isinstance(run.learner.gamma, str) and not isinstance(model.kernel, Linear):
            divisor = "(inputs · the variance of all their values)" if run.learner.gamma == "scale" else "inputs"
            blocks.append(Rule(f"γ = 1 / {divisor}", f"as γ is set to “{run.learner.gamma}”"))
        blocks += class_weight_blocks(run.schema, "A point's slack costs q · C, which is also the limit on its α.")
        price = "a hard margin: C = ∞" if is_hard else f"C = {figure(run.C, 6)}"
        if model.classes is None:
            limits = Rule("−C ≤ β ≤ C", f"{price}, ε = {figure(run.epsilon, 6)}")
        else:
            limits = Rule("α ≥ 0" if is_hard else f"0 ≤ α ≤ {limit_symbol(model)}", price)
        return Section("Set-up", [*blocks, limits, Rule(f"Σ {signed(model)} = 0")])

    def training_rows(self) -> ValueTable:
        later, target = self.machine.pair[1], self.run.problem.target
        labels = {"y": lambda at: 1.0 if target[at] == later else -1.0} if self.solver.classifies else None
        return rows_table(self.run, self.rows, labels)

    def multipliers(self) -> list[Block]:
        """The support vectors, with their new residuals."""
        support, symbols = np.flatnonzero(self.betas), input_columns(self.model)
        limit = limit_symbol(self.model)
        if not len(support):
            return [f"Every {letter(self.model)} is 0, so there are no support vectors, and each residual r is its y."]

        def row(place: int) -> Row:
            point = int(support[place])
            beta, residual = self.betas[point], self.residual(self.progress, point, self.residuals[point])
            kind = f"at {limit}" if abs(beta) == self.solver.limits[point] else "free"
            given = *self.solver.points[point, : len(symbols)].tolist(), self.solver.targets[point]
            return Row((self.name(point), *given, shown(self.model, beta), kind, residual), self.mark(point))

        table = ValueTable(("point", *symbols, "y", letter(self.model), "", "r"), len(support), row)
        count = f"Now {len(support):,} multipliers are not 0: the support vectors. "
        count += f"One that has not reached {limit} is free."
        return [count, *on_request("The support vectors", lambda: [table], self.is_small)]

    def bias(self) -> Formula:
        solver, progress, name = self.solver, self.progress, bias_symbol(self.model)
        gains, costs = solver.gains_and_costs(progress)
        free = np.flatnonzero(solver.is_free(progress))
        if not len(free):
            work = (Number(gains.max()) + costs.min()) / 2
            rule = "(largest gain + least cost) / 2"
            return Formula(name, self.machine.bias, rule, work, remark="as no multiplier is free")
        work = summed(gains[free], lambda k: self.mark(progress.round.active[free[k]])) / len(free)
        rule = "mean of r" if solver.classifies else "mean of (r − ε · sign β)"
        return Formula(name, self.machine.bias, rule, work, remark="over the free support vectors")

    def _squared_norm(self) -> Formula:
        name, kernel, support = f"‖{w_symbol(self.model)}‖²", self.solver.kernel, np.flatnonzero(self.betas)
        betas = self.betas[support]
        if isinstance(kernel, Linear):
            w = kernel.normal(self.solver.points[support], betas)
            return Formula(name, float(w @ w), f"Σ {w_symbol(self.model)}²", products(w, w))
        sums = (self.solver.targets - self.residuals)[support]
        work = weighted(self.model, betas, sums, lambda k: self.mark(support[k]))
        return Formula(name, float(betas @ sums), f"Σ {signed(self.model)} · (y − r)", work)

    def margin(self) -> list[Block]:
        """w, if the kernel is linear, and the margin's width."""
        kernel = self.model.kernel

        def width() -> list[Block]:
            norm = self._squared_norm()
            return [norm, margin_formula(self.model, norm.result)] if self.solver.classifies else [norm]

        if isinstance(kernel, Linear):
            weights = weight_blocks(self.model, kernel, self.machine)
            return [*weights, *width(), *user_unit_blocks(self.model, kernel, self.machine)]
        return on_request("The size of w", width, self.is_small)

    def stopping(self) -> list[Block]:
        gains, costs = self.solver.gains_and_costs(self.progress)
        violation, tolerance = float(gains.max() - costs.min()), self.solver.tolerance
        if self.progress.optimal:
            verdict = "below the tolerance {}, so this machine is optimal"
        elif self.progress.steps == self.run.machine_limit:
            verdict = "not below the tolerance {}, but no more steps are allowed"
        else:
            verdict = "not below the tolerance {}, so another step follows"
        line = Formula(
            "largest violation",
            violation,
            "largest gain − least cost",
            Number(gains.max()) - costs.min(),
            remark=verdict.format(figure(tolerance)),
            digits=digits_against(violation, tolerance),
        )
        return [line, Details("Slack, the primal cost and the dual", self._costs)]

    def _costs(self) -> list[Block]:
        solver, bias, norm = self.solver, self.machine.bias, self._squared_norm()
        slacks, bounds = solver.slacks(self.residuals - bias), solver.bounds(self.progress)

        def row(point: int) -> Row:
            y, r = solver.targets[point], self.residuals[point]
            score = Formula("f", y - r + bias, f"y − r + {bias_symbol(self.model)}", Number(y) - r + bias)
            if solver.classifies:
                rule, work = "max(0, 1 − y · f)", largest(0, 1 - y * Number(score.result))
            else:
                rule, work = "max(0, abs(y − f) − ε)", largest(0, absolute(Number(y) - score.result) - solver.epsilon)
            slack: Entry = Formula("slack", slacks[point], rule, work) if slacks[point] > 1e-9 else 0.0
            return Row((self.name(point), y, self.residual(self.progress, point, r), score, slack), self.mark(point))

        half, loose, support = Number(norm.result) / 2, np.flatnonzero(slacks), np.flatnonzero(self.betas)
        primal: Block
        if not solver.is_hard:
            rule, added = "Σ slack", summed(slacks[loose], lambda k: self.mark(loose[k]))
            if self.run.class_weights:
                rule, added = (
                    "Σ q · slack",
                    products(solver.weights[loose], slacks[loose], lambda k: self.mark(loose[k])),
                )
            primal = Formula("primal", bounds.primal, f"{norm.name} / 2 + C · {rule}", half + Number(solver.C) * added)
        elif math.isfinite(bounds.primal):
            primal = Formula("primal", bounds.primal, f"{norm.name} / 2", half)
        else:
            primal = "With C = ∞, the primal cost is infinite while any point has slack."
        sizes: Expression = summed(np.abs(self.betas[support]), lambda k: self.mark(support[k]))
        if solver.classifies:
            rule, gain = "Σ α", sizes
        else:
            rule = "Σ β · y − ε · Σ abs(β)"
            gain = products(self.betas[support], solver.targets[support]) - solver.epsilon * sizes
        dual = Formula("dual", bounds.dual, f"{rule} − {norm.name} / 2", gain - half)
        return [ValueTable(("point", "y", "r", "f", "slack"), len(self.rows), row), primal, dual]
