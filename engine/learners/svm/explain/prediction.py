"""Why an SVM predicts what it does: each support vector's share of the score, and the machines' votes."""

from functools import partial

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import ROUNDING_ERROR, counted, figure, literal
from ....explain.sums import products, summed
from ....explain.working import Block, Details, Entry, Row, Section, ValueTable, each_on_demand
from ....picking import leading
from ..kernels import Linear
from ..model import Machine, SVMModel
from .symbols import (
    bias_symbol,
    in_user_units,
    input_columns,
    kernel_blocks,
    labels_sentence,
    letter,
    score_rule,
    shown,
    signed,
    user_unit_blocks,
    weight_blocks,
)

_WORKED_SHARES = 2
_MOST_PRINTED_MACHINES = 10


class _Score:
    """One machine's score at one prepared row. A `rank` counts its support vectors, from the largest share down."""

    def __init__(self, model: SVMModel, machine: Machine, prepared: Floats) -> None:
        self.model, self.machine, self.prepared = model, machine, prepared
        kernel_values = model.kernel_values(machine, prepared)
        shares = machine.betas * kernel_values
        order = leading(np.abs(shares))
        self.places, self.betas = model.places(machine)[order], machine.betas[order]
        self.kernel_values, self.shares = kernel_values[order], shares[order]
        self.rows: list[int] = model.support_rows[self.places].tolist()
        self.value = float(shares.sum()) + machine.bias

    def mark(self, rank: int) -> Mark:
        return Mark("row", self.rows[rank])

    def kernel_value(self, rank: int) -> Formula:
        vector = self.model.support_vectors[self.places[rank]]
        rule, work = self.model.kernel.worked(vector, self.prepared, self.mark(rank))
        return Formula(f"K(point {self.rows[rank] + 1}, here)", self.kernel_values[rank], rule, work, self.mark(rank))

    def share(self, rank: int) -> Formula:
        work = Number(self.betas[rank], self.mark(rank)) * self.kernel_values[rank]
        name = f"share of point {self.rows[rank] + 1}"
        return Formula(name, self.shares[rank], f"{signed(self.model)} · K", work, self.mark(rank))

    def largest_shares(self) -> list[Formula]:
        ranks = range(min(len(self.rows), _WORKED_SHARES))
        return [line for rank in ranks for line in (self.kernel_value(rank), self.share(rank))]

    def total(self) -> Formula:
        work = summed(self.shares, self.mark) + self.machine.bias
        return Formula("f", self.value, f"Σ shares + {bias_symbol(self.model)}", work)

    def weighted_sum(self, kernel: Linear) -> Formula:
        """A linear machine's score, from the inputs as they were given."""
        scaling = self.model.schema.preparation.scaling
        weights, bias = in_user_units(self.model, kernel, self.machine)
        inputs = scaling.undo(self.prepared)
        inputs[np.abs(inputs) <= ROUNDING_ERROR * np.abs(scaling.centre)] = 0.0
        return Formula("f", self.value, "Σ w · x + b", products(weights, inputs) + bias)

    def table(self) -> ValueTable:
        model, has_labels = self.model, self.model.classes is not None
        symbols = input_columns(model)

        def row(rank: int) -> Row:
            label = [float(np.sign(self.betas[rank]))] if has_labels else []
            multiplier, name = shown(model, self.betas[rank]), f"{self.rows[rank] + 1:,}"
            inputs = model.support_vectors[self.places[rank], : len(symbols)].tolist()
            return Row((name, *inputs, multiplier, *label, self.kernel_value(rank), self.share(rank)), self.mark(rank))

        columns = "point", *symbols, letter(model), *(["y"] if has_labels else []), "K", "share"
        footer: list[Entry] = ["sum", *[""] * (len(columns) - 2), float(self.shares.sum())]
        return ValueTable(columns, len(self.rows), row, footer=footer)

    def blocks(self) -> list[Block]:
        return [labels_sentence(self.model, self.machine), self.table(), self.total()]


@roles.explain_prediction.register
def explain_prediction(model: SVMModel, prepared: Floats) -> Explanation:
    score = _Score(model, model.deciding_machine(prepared), prepared)
    lines = [*score.largest_shares(), score.total()]
    if isinstance(model.kernel, Linear) and bias_symbol(model) != "b":
        lines.append(score.weighted_sum(model.kernel))
    marks = tuple(Mark("row", row) for row in score.rows[:_WORKED_SHARES])
    return Explanation(_sentence(score), tuple(lines), marks, partial(_sections, score))


def _sentence(score: _Score) -> str:
    model, machine, prepared = score.model, score.machine, score.prepared
    vectors = counted(len(machine.support), "support vector")
    if model.classes is None:
        return f"The bias and the shares of {vectors} add up to {figure(score.value)}."
    winner = int(model.compute(prepared[None]).argmax())
    name = model.class_name(winner)
    if not model.has_many_classes:
        side = "above 0" if winner else "not above 0"
        return f"The bias and the shares of {vectors} make a score {side}: class {name}. It is not a probability."
    votes = model.votes(model.scores(prepared[None]), 1).votes[:, 0]
    tie = ", and the summed scores settle the tie" if (votes == votes[winner]).sum() > 1 else ""
    return (
        f"{name} gets {counted(int(votes[winner]), 'vote')} of {len(model.classes) - 1}{tie}. Its lowest score is in "
        f"{model.machine_name(machine)}, where a score above 0 means {model.class_name(machine.pair[1])}."
    )


def _sections(score: _Score) -> list[Section]:
    model, machine = score.model, score.machine
    set_up: list[Block] = [score_rule(model), *kernel_blocks(model), Formula(bias_symbol(model), machine.bias)]
    if model.has_many_classes:
        opening = f"Each pair of classes has a machine. This is {model.machine_name(machine)}, the winner's closest."
        set_up.insert(0, f"{opening} {labels_sentence(model, machine)}")
    elif model.classes is not None:
        set_up.insert(0, labels_sentence(model, machine))
    shares: list[Block] = [f"No {letter(model)} differs from 0 yet, so there are no shares."]
    if score.rows:
        opening = f"Only the support vectors, whose {letter(model)} is not 0, have a share. The largest come first."
        shares = [opening, *score.largest_shares(), score.table()]
    sections = [
        Section("The machine", set_up),
        Section("Each support vector's share", shares),
        Section("The score", [score.total()]),
    ]
    if isinstance(model.kernel, Linear):
        weights = [*weight_blocks(model, model.kernel, machine), *user_unit_blocks(model, model.kernel, machine)]
        sections.append(Section("The same score from w", [*weights, score.weighted_sum(model.kernel)]))
    if model.classes is None:
        return [*sections, Section("The answer", [Formula("ŷ", score.value, "f")])]
    winner = int(model.compute(score.prepared[None]).argmax())
    if model.has_many_classes:
        return [*sections, Section("The vote", _vote(model, score.prepared, winner))]
    answer = f"The score is {'above' if winner else 'not above'} 0, so the class is {model.class_name(winner)}."
    return [*sections, Section("The answer", [answer])]


def _vote(model: SVMModel, prepared: Floats, winner: int) -> list[Block]:
    assert model.classes is not None
    scores = model.scores(prepared[None])
    votes = model.votes(scores, 1)

    def machine_row(number: int) -> Row:
        machine, value = model.machines[number], scores[number, 0]
        choice = model.class_name(machine.pair[int(value > 0)]) if value else "neither"
        return Row((model.machine_name(machine), _Score(model, machine, prepared).total(), choice))

    def class_row(place: int) -> Row:
        sides = np.array([(place == machine.pair[1]) - (place == machine.pair[0]) for machine in model.machines])
        own = (sides * scores[:, 0])[sides != 0]
        name = f"summed score of {literal(model.class_name(place))}"
        summed_score = Formula(name, votes.totals[place, 0], work=summed(own))
        return Row((model.class_name(place), float(votes.votes[place, 0]), summed_score), chosen=place == winner)

    def each_machine() -> list[Block]:
        return each_on_demand(
            range(len(model.machines)),
            "Machines",
            lambda number: model.machine_name(model.machines[number]),
            lambda number: _Score(model, model.machines[number], prepared).blocks(),
            printed=len(model.machines) <= _MOST_PRINTED_MACHINES,
        )

    return [
        "A machine votes for its later class if its score is above 0, and for the earlier if it is below.",
        ValueTable(("machine", "f", "vote"), len(model.machines), machine_row),
        Details("The shares in each machine", each_machine),
        ValueTable(("class", "votes", "summed score"), len(model.classes), class_row, winner),
        f"Most votes wins, and the scores in a class's favour settle a tie. The class is {model.class_name(winner)}.",
    ]
