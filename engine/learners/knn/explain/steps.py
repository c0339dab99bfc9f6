"""The steps of a kNN run, each of which lets one more neighbour of one example vote, and its Steps table."""

from collections.abc import Sequence

import numpy as np

from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....core.set_up import MOST_INPUT_COLUMNS, row_name, rows_table, scaling_blocks
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.notation import lower_first
from ....explain.working import Block, Row, Rule, Section, ValueTable
from ..algorithm import KNNRun
from .distances import Neighbours, distances_section, nearest_section
from .vote import WORKED_CLASSES, Vote, overall_formulas, overall_section, vote_sentence, without_neighbours


@roles.explain_step.register
def explain_step(run: KNNRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    model = run.model(after)
    if before is None:
        return Explanation(
            f"Nothing is trained: kNN only stores the points. With no neighbours, {without_neighbours(model)}.",
            overall_formulas(model, WORKED_CLASSES),
            sections=lambda: [
                Section("The stored points", [*scaling_blocks(run), rows_table(run)]),
                overall_section(model),
            ],
        )
    position, keys, left_out = run.example
    found = Neighbours(model, run.prepared[position], keys[: model.k], position if left_out else None)
    vote, result = Vote(found), vote_sentence(model, found.keys)
    sentence = (
        f"Nothing is trained: each step only lets one more neighbour vote. For example, at point "
        f"{row_name(run, position)}{' (leaving it out)' if left_out else ''}, {lower_first(result)}"
    )
    return Explanation(
        sentence,
        (found.ranked_distance(model.k - 1), *vote.short_form()),
        sections=lambda: [_example_section(run), distances_section(found), nearest_section(found), vote.section()],
    )


def _example_section(run: KNNRun) -> Section:
    position, _, left_out = run.example
    symbols, values = run.schema.preparation.quoted_symbols, run.prepared[position]
    voters = "It is left out of its own vote." if left_out else "All points vote in the end, so it is not left out."
    blocks: list[Block] = [f"The example is point {row_name(run, position)}. {voters}", *scaling_blocks(run)]
    if len(symbols) <= MOST_INPUT_COLUMNS:
        blocks.append(rows_table(run, np.array([position])))
    else:
        blocks.append(ValueTable(("input", "value"), len(symbols), lambda i: Row((Rule(symbols[i]), values[i]))))
    return Section("The example", blocks)


@roles.table_columns.register
def table_columns(run: KNNRun) -> Sequence[str]:
    result = ["y", "vote", "ŷ"] if run.problem.classes is None else ["class", "vote", "leader", "its share"]
    return ["for point", "neighbour", "distance", *result]


@roles.table_row.register
def table_row(run: KNNRun, before: State, after: State) -> Sequence[Cell]:
    model, index, rows = run.model(after), run.examples.index, run.problem.rows
    keys = run.example.keys[None, : model.k]
    newest, outputs = index.rows(keys)[0, -1], model.vote(keys)[0]
    target, vote = run.problem.target[newest], model.weights_of(keys)[0, -1]
    start = [str(rows[run.example.position] + 1), str(rows[newest] + 1), index.distances(keys)[0, -1]]
    if model.classes is None:
        return [*start, target, vote, outputs[0]]
    return [*start, model.class_name(target), vote, model.class_name(outputs.argmax()), outputs.max()]
