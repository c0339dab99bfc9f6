"""A training step: set-up, forward pass, error, backward pass and update. Each phase shows it as far as it has got."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ....core import roles
from ....core.class_weights_working import class_weight_blocks
from ....core.set_up import rows_table, scaling_blocks
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.formula import Formula
from ....explain.notation import counted, in_full
from ....explain.working import Block, Details, Entry, Rule, Section, each_on_demand
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ..architecture import BackwardOrder
from ..run import MLPRun
from .batch import Batch
from .forward import network_sentence, weight_tables

_MOST_ROWS_PRINTED = 4  # of a batch; past this, print has one row in full


@roles.explain_step.register(MLPRun)
def explain_step(run: MLPRun, before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
    if before is None:
        return _start(run, after)
    batch = Batch(run, before, focus)
    if after.stopped == "diverged":
        sentence = "This step would make the weights too large to compute with, so they stay and the run stops."
        return Explanation(sentence, sections=lambda: [_set_up(batch), Section("No update", [sentence])])
    if after.stopped and after.parameters is after.best_parameters:
        return _going_back(run, after)
    position = descent.focused_weight(run, before, after, focus)
    mark, name = Mark("weight", position), batch.model.link_name(position)
    update = descent.explain_update(run, before, after, position, "w")
    chain = [batch.gradient(position), *update]
    if focus == mark:
        layer, _, target = run.architecture.link(position)
        sentence = (
            f"For {name}, the chain rule gives δ (here for {batch.row_title(batch.worked_place)}), the batch gives "
            "the gradient g, and the solver gives the change."
        )
        lines = [batch.worked.delta(layer + 1, target), *chain]
    else:
        moved = "moved most" if (after.parameters != before.parameters).any() else "stays, as do all the others"
        mean = "the batch's mean of" if len(batch) > 1 else "the"
        sentence = f"The weight {name} {moved}. Its slope g is {mean} error δ at its end times input a."
        lines = [chain[0], chain[-1]]

    def sections() -> list[Section]:
        return [*_passes(batch, run.phase_count - 1), _update(batch, after, position, chain)]

    return Explanation(sentence, tuple(lines), (mark, *descent.batch_marks(run, batch.rows)), sections)


@roles.explain_phase.register(MLPRun)
def explain_phase(run: MLPRun, before: DescentState, phase: int, focus: Mark | None) -> Explanation:
    """Forward through each layer of links, the loss, then back through each layer."""
    batch = Batch(run, before, focus)
    row, point = batch.worked, batch.row_title(batch.worked_place)
    shown = f" Shown for {point}, one of {len(batch):,}." if len(batch) > 1 else ""
    selected: list[Formula] = []
    if phase <= row.last:
        sentence = f"Forward: values flow into {row.symbols.layer(phase)}.{shown}"
        lines, mark = row.formulas(phase), Mark("forward", phase - 1)
    elif phase == row.last + 1:
        sentence = "The loss compares each output with its target."
        lines, mark = [row.error()], Mark("loss", row.last)
        if len(batch) > 1:
            sentence += f" Shown for {point}, and averaged over the batch."
            lines.append(batch.mean_error())
    else:
        depth = backward_depth(row.last, phase)
        if focus and focus.kind == "weight" and focus.key in range(*run.architecture.offsets[depth - 1 : depth + 1]):
            selected = [batch.gradient(descent.focused_weight(run, before, before, focus))]
        sentence = (
            f"Backward: the error δ reaches {row.symbols.layer(depth)}, and δ · a gives the gradient of each link "
            f"that leads there.{shown}"
        )
        lines, mark = [*selected, *row.delta_formulas(depth)], Mark("backward", depth - 1)
    others = (each for each in descent.batch_marks(run, batch.rows) if each != row.mark)

    def sections() -> list[Section]:
        return [*_passes(batch, phase), Section("The selected weight's gradient", selected)]

    return Explanation(sentence, tuple(lines), (mark, row.mark, *others), sections)


def backward_depth(layers: int, phase: int) -> int:
    """The layer of neurons that δ has reached in a phase. It is past the last until the backward pass begins."""
    return 2 * layers + 2 - phase


def _start(run: MLPRun, state: DescentState) -> Explanation:
    model = run.model(state)
    origin = "given" if run.start or run.learner.initial_weights else "small and random"
    loss = run.loss_name + ("" if run.target_scaling.is_identity else " of the standardised target")
    cost = descent.explain_cost(run, state, loss)

    def sections() -> list[Section]:
        batch = Batch(run, state, None, np.arange(len(run.inputs)))
        error = f"½ Σ({batch.worked.letter} − o)²" if model.output.squared_error else "−ln(P(the row's class))"
        if run.class_weights:
            error += " · q"
        costs: list[Block] = [Rule(f"E = {error}", "the error of one row, from its outputs o")]
        costs += [*_each_row(batch, run.phase_count // 2), batch.mean_error(loss)]
        costs += [*_penalty_terms(run), *descent.penalty_formulas(run, state.parameters), cost]
        return [
            Section("Set-up", [network_sentence(model), *scaling_blocks(run), rows_table(run), *_class_weights(run)]),
            Section("First weights", weight_tables(model)),
            Section("The cost at the start", costs),
        ]

    sentence = f"Nothing is learned in this run yet: its {len(state.parameters):,} weights and biases are {origin}."
    return Explanation(sentence, (cost,), sections=sections)


def _going_back(run: MLPRun, after: DescentState) -> Explanation:
    sentence = (
        f"The loss on the validation rows has not improved for {after.stale_epochs} epochs, "
        "so training stops and goes back to the weights that were best on them."
    )
    best = Formula("best validation loss", after.best_loss)
    return Explanation(
        sentence,
        (best,),
        sections=lambda: [Section("Stopping", [best]), Section("The best weights", weight_tables(run.model(after)))],
    )


def _class_weights(run: MLPRun) -> list[Block]:
    return class_weight_blocks(run.schema, "A row's error E is multiplied by its q, and so each of its δ is too.")


def _penalty_terms(run: MLPRun) -> list[Block]:
    strengths = {"α": run.schedule.l2, "λ": run.learner.l1}
    given = [f"{letter} = {in_full(value)}" for letter, value in strengths.items() if value]
    if not given:
        return []
    return [Rule(",   ".join([*given, f"m = {len(run.inputs):,}"]), "the penalty's strength, and the training rows")]


def _set_up(batch: Batch) -> Section:
    run, model = batch.run, batch.model
    title = f"Its {len(model.parameters):,} weights and biases before this step"
    blocks: list[Block] = [network_sentence(model), Details(title, lambda: weight_tables(model))]
    blocks += _class_weights(run)
    point = batch.row_title(batch.worked_place)
    if len(batch) > 1:
        blocks.append(f"This step takes {len(batch):,} rows. Here is {point}; the others follow the backward pass.")
    elif len(run.inputs) > 1:
        blocks.append(f"This step takes {point}.")
    return Section("Set-up", [*blocks, *batch.worked.given_blocks()])


def _passes(batch: Batch, phase: int) -> list[Section]:
    """The sections before the update, as far as a phase."""
    row = batch.worked
    sections = [_set_up(batch), Section("Forward", row.blocks(min(phase, row.last)))]
    if phase > row.last:
        sections.append(Section("Error", [row.error()]))
    if phase > row.last + 1:
        sections.append(Section("Backward", row.backward_blocks(backward_depth(row.last, phase))))
    if len(batch) > 1 and phase > row.last:
        sections.append(Section("The whole batch", [*_each_row(batch, phase), batch.mean_error()]))
    return sections


def _each_row(batch: Batch, phase: int) -> list[Block]:
    """A table of the rows' errors, and each row's own passes on demand, as far as a phase."""
    run, last = batch.run, len(batch.run.layout) - 1
    backward = phase > last + 1
    plain = rows_table(run, batch.rows, inputs=False)
    titles = ["E"] if run.layout[-1] > 1 else ["o", "E", "δₒ"] if backward else ["o", "E"]

    def cells(place: int) -> Sequence[Entry]:
        row = batch.row(place)
        worked = {"o": row.value(last, 0), "E": row.error(), "δₒ": row.delta(last, 0)}
        return *plain.row(place).cells, *(worked[title] for title in titles)

    def passes(place: int) -> list[Block]:
        row = batch.row(place)
        blocks = [*row.given_blocks(), *row.blocks(), row.error()]
        return [*blocks, *row.backward_blocks(backward_depth(last, phase))] if backward else blocks

    table = replace(
        plain, columns=(*plain.columns, *titles), row=lambda place: plain.row(place)._replace(cells=cells(place))
    )
    printed = len(batch) <= _MOST_ROWS_PRINTED

    def each() -> list[Block]:
        places = range(len(batch))
        return each_on_demand(places, "Places", lambda place: batch.row_title(place).capitalize(), passes, printed)

    if len(batch) == 1:
        return passes(0)
    return [table, Details(f"The arithmetic of each of the {counted(len(batch), 'row')}", each, printed)]


def _update(batch: Batch, after: DescentState, chosen: int, chain: Sequence[Formula]) -> Section:
    """`chain` is the arithmetic of the weight at `chosen`."""
    run, symbols = batch.run, batch.worked.symbols
    rule, remark = "g = δ · a", "with δ at a link's end and the value a that comes along it; for a bias, a = 1"
    columns: dict[str, Callable[[int], Entry]] = {}
    if len(batch) > 1:
        rule = "g = mean(δ · a)"
    elif run.learner.solver != "adam":  # whose table is full already
        columns["δ"] = lambda position: batch.link_factors(position)[0].exact
        columns["a"] = lambda position: batch.link_factors(position)[1].exact
    if run.schedule.l2:
        rule += " + α · w / m"
    if run.learner.only_shrinks:
        rule += " + λ · sign(w) / m"
    if run.schedule.l2 or run.schedule.l1:
        remark += " and there is no penalty"
    columns["g"] = batch.gradient
    order = BackwardOrder(run.architecture)
    updates = descent.update_blocks(run, batch.before, after, symbols.weight, chosen, columns, order)
    example = f"For {batch.model.link_name(chosen)}, written out:"
    caveat = ["As a part of g, the L1 penalty only shrinks the weights."] if run.learner.only_shrinks else []
    return Section("Update", [*_penalty_terms(run), *caveat, Rule(rule, remark), *updates, example, *chain])
