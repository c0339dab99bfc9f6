"""One training row's error and backward pass, written out."""

from dataclasses import replace
from functools import reduce
from operator import mul

from ....arrays import Floats
from ....explain.expression import Expression, Mark, Number, total
from ....explain.formula import Formula
from ....explain.notation import literal
from ....explain.sums import products, shortened
from ....explain.working import Block, Details, Row, Rule, ValueTable
from ....pausing import pause_point
from ..model import NetworkModel
from ..run import MLPRun, Passes
from .activations import WRITTEN, minus_ln
from .forward import MOST_ACROSS, MOST_NEURONS_WRITTEN, ForwardPass
from .symbols import neuron_mark


def target_letter(run: MLPRun) -> str:
    """The books' t, unless the optimiser has a t of its own."""
    if run.learner.solver == "sgd":
        return "t"
    return "y" if run.target_scaling.is_identity else "y\N{COMBINING TILDE}"


class RowPasses(ForwardPass):
    """Both passes of the training row at `position`, which is at `place` in `passes`."""

    def __init__(self, run: MLPRun, model: NetworkModel, position: int, passes: Passes, place: int) -> None:
        pause_point()
        values, sums, slopes, deltas = ([layer[place] for layer in part] for part in passes)
        super().__init__(model, values, sums)
        self.run, self.position, self.mark = run, position, run.row_mark(position)
        self.slopes: dict[int, Floats] = dict(enumerate(slopes, 1))
        self.deltas: dict[int, Floats] = dict(enumerate(deltas, 1))
        self.targets, self.letter = run.targets[position], target_letter(run)
        self.q = Number(run.class_weight_by_row[position], self.mark) if run.class_weights else None

    def t(self, neuron: int) -> Number:
        return Number(self.targets[neuron], self.mark)

    def given_blocks(self) -> list[Block]:
        """The row's inputs and targets, after the arithmetic of any that are not used as they are."""
        symbols, preparation = self.symbols, self.model.schema.preparation
        inputs, count = symbols.given_inputs, len(symbols.given_inputs)

        def preparing() -> list[Formula]:
            return preparation.explain(self.run.problem.inputs.take([self.position]))

        def entry(i: int) -> Formula:
            if i < count:
                return Formula(inputs[i], self.values[0][i], mark=neuron_mark(0, i))
            return Formula(symbols.output(self.letter, i - count), self.targets[i - count], mark=self.mark)

        def row(i: int) -> Row:
            return Row((Rule(entry(i).name), entry(i)), entry(i).mark)

        blocks: list[Block] = [*preparing()] if count <= MOST_ACROSS else []
        if count > MOST_ACROSS and not preparation.scaling.is_identity:
            blocks.append(Details("How each input is prepared", preparing, printed=count <= 100))
        blocks += self._scaled_targets()
        if self.q:
            label = self.model.class_name(self.run.problem.target[self.position])
            blocks.append(Formula("q", self.q.exact, mark=self.mark, remark=f"the weight of this row's class, {label}"))
        width = count + len(self.targets)
        if width > MOST_ACROSS + 2:
            return [*blocks, ValueTable(("given", "value"), width, row)]
        entries = [entry(i) for i in range(width)]
        return [*blocks, ValueTable.of([each.name for each in entries], [Row(entries)])]

    def _scaled_targets(self) -> list[Formula]:
        scaling = self.model.target_scaling
        if scaling.is_identity:
            return []
        given, (centre, scale) = self.run.problem.target[self.position].reshape(-1), self.model.target_scaling_words
        return [
            Formula(
                self.symbols.output(self.letter, j),
                self.targets[j],
                f"({literal(name)} − {centre}) / {scale}",
                (Number(given[j], self.mark) - scaling.centre[j]) / scaling.scale[j],
            )
            for j, name in enumerate(self.model.target_names[:MOST_NEURONS_WRITTEN])
        ]

    def error(self) -> Formula:
        """The row's loss, times any class weight."""
        plain = self._unweighted_error()
        if self.q is None:
            return plain
        work = (plain.work or Number(plain.result)) * self.q
        return replace(plain, result=self.q.exact * plain.result, rule=f"{plain.rule} · q", work=work)

    def _unweighted_error(self) -> Formula:
        loss = float(self.run.head.losses(self.sums[-1][None], self.targets[None])[0])
        if self.model.output.squared_error:
            return Formula("E", loss, *self._squared_error(), self.mark)
        label = int(self.run.problem.target[self.position])
        neuron = label if self.sizes[-1] > 1 else 0
        symbol, o = self.symbols.output("o", neuron), self.a(self.last, neuron)
        rule, given = (f"−ln({symbol})", o) if self.targets[neuron] else ("−ln(1 − o)", 1 - o)
        # Nearer to 0 or 1 than this, o has too few digits left to give the loss.
        work = minus_ln(given) if 1e-9 < loss < (600 if self.targets[neuron] else 15) else None
        remark = f"the cross-entropy, as the class is {self.model.class_name(label)}"
        return Formula("E", loss, rule, work, self.mark, remark)

    def _squared_error(self) -> tuple[str, Expression]:
        gaps = self.targets - self.values[-1]
        terms = shortened(
            len(gaps), 4, lambda j: (self.t(j) - self.a(self.last, j)) ** 2, lambda j: gaps[j:] @ gaps[j:]
        )
        return f"½ {'Σ' if len(gaps) > 1 else ''}({self.letter} − o)²", 0.5 * total(terms)

    def delta(self, depth: int, neuron: int) -> Formula:
        """The chain rule: what comes back to a neuron, times the slope of its activation."""
        symbols, mark, remark = self.symbols, neuron_mark(depth, neuron), ""
        written = WRITTEN["identity" if self._slope_cancels(depth) else self.activation(depth)]
        slope_rule = written.slope_of(symbols.of_neuron("s", depth, neuron), symbols.value(depth, neuron))
        factors = written.slope_factors(self.s(depth, neuron), self.a(depth, neuron), self.slopes[depth][neuron])
        if depth == self.last:
            rule = f"{symbols.output('o', neuron)} − {symbols.output(self.letter, neuron)}"
            work, remark = self.a(depth, neuron) - self.t(neuron), "" if factors else "prediction − target"
        else:
            work = products(
                self.deltas[depth + 1],
                self.model.weights[depth][neuron],
                lambda k: neuron_mark(depth + 1, k),
                lambda k: Mark("weight", self.model.architecture.position(depth, neuron, k)),
                most=4,
            )
            rule = "Σ δ · w" if self.sizes[depth + 1] > 1 else f"{symbols.of_neuron('δ', depth + 1, 0)} · w"
        if factors:
            is_sum = depth == self.last or self.sizes[depth + 1] > 1
            rule = f"({rule}) · {slope_rule}" if is_sum else f"{rule} · {slope_rule}"
        if self.q and depth == self.last:
            rule, work, remark = f"q · {rule}" if factors else f"q · ({rule})", self.q * work, ""
        name = symbols.of_neuron("δ", depth, neuron)
        return Formula(name, self.deltas[depth][neuron], rule, reduce(mul, factors, work), mark, remark)

    def _slope_cancels(self, depth: int) -> bool:
        """The derivative of cross-entropy has the output's slope as its divisor."""
        return depth == self.last and not self.model.output.squared_error

    def delta_formulas(self, depth: int) -> list[Formula]:
        """The formulas for δ of a layer's first neurons."""
        return [self.delta(depth, j) for j in range(min(self.sizes[depth], MOST_NEURONS_WRITTEN))]

    def backward_blocks(self, first_depth: int = 1) -> list[Block]:
        """Each layer's δ, from the outputs back to this layer."""
        blocks: list[Block] = [Rule("δ = ∂E / ∂s", "how fast the error changes with a neuron's net input")]
        for depth in range(self.last, first_depth - 1, -1):
            if depth < self.last:
                slope = WRITTEN[self.activation(depth)].slope_remark
                remark = f"for {self.symbols.layer(depth)}, over the links that leave the neuron"
                blocks.append(Rule("δ = (Σ δ · w) · f′(s)", f"{remark}; {slope or 'f is its activation'}"))
            if self.sizes[depth] <= MOST_NEURONS_WRITTEN:
                blocks += self.delta_formulas(depth)
            else:
                blocks += self.layer_table(depth, {"δ": self.delta})
        return blocks
