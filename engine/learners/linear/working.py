"""The blocks that the workings of both linear models use."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...explain.expression import Expression, Mark, Number
from ...explain.formula import Formula
from ...explain.notation import counted
from ...explain.working import Block, Details, Row, Rule, Section, ValueTable
from ...optimizers.coordinates import MOST_SWEEPS
from ...optimizers.descent import DescentRun, DescentState
from ...optimizers.soft_threshold import written_soft_threshold

MOST_LINES = 8  # of like formulas; more go in a table
WEIGHTED_TERM_COLUMNS = "weight", "value", "term", "value", "product"


def terms_written(rows: int) -> int:
    """How many terms of a sum over rows to write: all of a small example, and else as many as fit on a line."""
    return rows if rows <= 4 else 3


def lines_or_table(formula: Callable[[int], Formula], count: int, around: int = 0) -> list[Block]:
    """A few like formulas in full, or many as a table whose values show their work."""
    if count <= MOST_LINES:
        return [formula(place) for place in range(count)]

    def row(place: int) -> Row:
        line = formula(place)
        return Row((Rule(line.name), Rule(line.rule), line), line.mark)

    return [ValueTable(("name", "rule", "value"), count, row, around)]


def weights_table(parameters: Floats, symbol: Callable[[int], str], order: Sequence[int]) -> Block:
    """The parameters at the positions `order`: across if they are few, and else a row each."""
    if len(order) <= MOST_LINES:
        return ValueTable.of([symbol(at) for at in order], [Row([parameters[at] for at in order])])

    def row(place: int) -> Row:
        at = order[place]
        return Row((Rule(symbol(at)), parameters[at]), Mark("weight", at))

    return Details(f"The {len(order):,} weights", lambda: [ValueTable(("weight", "value"), len(order), row)])


def weighted_term_row(symbol: str, weight: Number, term: str, value: float) -> Row:
    """One weight times its term, in the table of a prediction."""
    product = Formula("product", weight.exact * value, work=weight * value)
    return Row((Rule(symbol), weight.exact, Rule(term), value, product), weight.mark)


def rows_sentence(run: DescentRun[Any], used: int | None = None) -> str:
    """How many training rows there are, and how many of them a step `used`."""
    rows = len(run.inputs)
    sentence = f"There {'is' if rows == 1 else 'are'} m = {rows:,} training row{'' if rows == 1 else 's'}."
    if used is None or used == rows:
        return sentence
    return f"{sentence} This step uses a batch of {used:,}, and its means are over that batch."


def slopes_sentence(run: DescentRun[Any]) -> str:
    return f"Each g is the slope of J along one weight{', without the L1 penalty' if run.schedule.l1 else ''}."


def penalty_rule(run: DescentRun[Any], w: str) -> str:
    """The terms that a penalty adds to J, each with its plus sign."""
    l1 = f" + {run.l1_symbol} · Σ|{w}| / m" if run.schedule.l1 else ""
    return l1 + (f" + {run.l2_symbol} · Σ{w}² / 2m" if run.schedule.l2 else "")


def penalty_shares(run: DescentRun[Any], symbol: str, strength: float, l1_ratio: float) -> list[Formula]:
    """How an elastic net parts the penalty's strength, which is written `symbol`. Empty for any other penalty."""
    if not (run.schedule.l1 and run.schedule.l2):
        return []
    return [
        Formula(run.l1_symbol, run.schedule.l1, f"{symbol} · ρ", strength * Number(l1_ratio)),
        Formula(run.l2_symbol, run.schedule.l2, f"{symbol} · (1 − ρ)", strength * (1 - Number(l1_ratio))),
    ]


def thresholded(
    name: str, result: float, rule: str, c: float, threshold: float, divisor: Expression, at: int
) -> Formula:
    """A step of coordinate descent: the weight at the position `at` becomes S(c, threshold) / divisor."""
    top = written_soft_threshold(Number(c), Number(threshold)) if threshold else Number(c)
    if not divisor.value(17):
        return Formula(name, result, mark=Mark("weight", at), remark="its column says nothing", assigns=True)
    return Formula(name, result, rule, top / divisor, Mark("weight", at), assigns=True)


def sweep_sentence(run: DescentRun[Any], after: DescentState, position: int) -> str:
    name = run.weight_name(position)
    if run.schedule.l1 and run.penalised[position] and not after.parameters[position]:
        return f"The pull c on {name} is too weak to pass the penalty's threshold, so {name} is exactly 0."
    shrunk = ", shrunk by the soft threshold S" if run.schedule.l1 and run.penalised[position] else ""
    return f"The other weights hold still while {name} follows its pull c{shrunk}."


def finish_sentence(run: DescentRun[Any], after: DescentState) -> str:
    """For the last step of coordinate descent, where that goes straight to the minimum."""
    sweeps = run.epoch_of(after.index)
    so_far = f"has had {sweeps} sweeps" if sweeps == MOST_SWEEPS else "has almost arrived"
    zeros = int(np.count_nonzero(run.penalised * (after.parameters == 0)))
    ending = f", where {counted(zeros, 'weight is', 'weights are')} exactly 0" if zeros and run.schedule.l1 else ""
    return f"Coordinate descent {so_far}, so this last step solves for the bottom of J{ending}."


def minimum_section(
    run: DescentRun[Any],
    state: DescentState,
    order: Sequence[int],
    symbol: Callable[[int], str],
    slope: Callable[[int], Formula],
) -> Section:
    """The check that these weights are the minimum of a cost with an L1 penalty."""
    limit = Formula(
        "τ", run.schedule.l1 / len(run.inputs), f"{run.l1_symbol} / m", Number(run.schedule.l1) / len(run.inputs)
    )

    def row(place: int) -> Row:
        at = order[place]
        w = state.parameters[at]
        wanted = "g = 0" if not run.l1[at] else "abs(g) ≤ τ" if not w else "g = −τ" if w > 0 else "g = τ"
        return Row((Rule(symbol(at)), w, slope(at), Rule(wanted)), Mark("weight", at))

    sentence = (
        "Here g is the slope of J without its L1 part. No weight can improve: the penalty's own slope τ cancels g "
        "where a weight is not 0, and outweighs g where it is."
    )
    table = ValueTable(("weight", "value", "g", "holds"), len(order), row)
    return Section("Why this is the bottom", [sentence, limit, table])
