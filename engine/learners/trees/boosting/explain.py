"""The steps and predictions of gradient boosting, in words and formulas, and its rows in the Steps table."""

from collections.abc import Callable, Sequence

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....core.set_up import rows_table
from ....explain.explanation import Explanation
from ....explain.expression import Expression, Mark, Number, exp, ln, total
from ....explain.formula import Formula, compared
from ....explain.notation import counted, figure, literal, subscript
from ....explain.sums import products, products_of, summed
from ....explain.working import Block, Entry, Row, Rule, Section, ValueTable, on_request
from ....lazy import lazy
from ....picking import leading
from ..ensemble.explain import (
    class_total,
    lists_each_row,
    member_mark,
    output_name,
    points_section,
    root_working,
    shown_member,
    shown_row,
    tree_cells,
    votes_table,
)
from ..ensemble.model import Member
from ..formulas import answer, conditions, points
from ..working import class_weights_section
from .algorithm import LONGEST_STEP, BoostingRun, newton_sums
from .model import BoostingModel


def _score_name(model: BoostingModel, column: int) -> str:
    return (
        "ŷ" if model.classes is None else "F" if len(model.baseline) == 1 else f"F({literal(model.class_name(column))})"
    )


def _softmax_work(scores: Floats, own: float) -> Expression:
    """1 / Σ exp(F − own), with the largest terms first."""
    return 1 / total([exp(Number(score) - own) for score in np.sort(scores)[::-1]], 4)


@roles.explain_step.register
def _explain_step(run: BoostingRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    model = run.model(after)
    if before is None:
        start, formulas = "the log-odds of the classes" if run.classes else "the mean", _start_formulas(run, model)
        sentence = f"There is no tree yet. Every point starts from {start}."
        later = class_weights_section(run.schema), Section("The start", formulas)
        return Explanation(sentence, formulas[:4], (), lambda: [points_section(run), *later])
    step = _TreeStep(run, model, shown_member(after, focus))
    row = shown_row(run, focus, int(np.abs(step.residuals).argmax()))
    leaf = int(step.leaves[row])
    what = f"the residuals of class {step.subject}" if run.classes else "the residuals"
    follow = f"Point {run.problem.rows[row] + 1} lands in a leaf of {points(step.member.tree, leaf)}."
    return Explanation(
        f"Tree {step.position + 1} is fitted to {what}. {follow}",
        (step.residual(row), step.leaf_value(leaf), step.update(row)),
        (step.mark, run.row_mark(row)),
        lambda: step.sections(row, focus),
    )


class _TreeStep:
    """The formulas of the step that adds one tree."""

    def __init__(self, run: BoostingRun, model: BoostingModel, position: int) -> None:
        self.run, self.model, self.position = run, model, position
        self.member, self.mark, self.round = (
            run.members[position],
            member_mark(position),
            position // run.steps_per_epoch,
        )
        column = self.member.column
        self.score = _score_name(model, column)
        self.predictions, self.residuals = run.predictions(self.round)[column], run.residuals(position)
        self.leaves, self.chosen = self.member.tree.leaf_of(run.prepared), run.chosen(self.round)
        self.old, self.new = (
            run.totals(n, run.prepared)[column] + run.baseline[column] for n in (position, position + 1)
        )

    @property
    def subject(self) -> str:
        """The class whose score the tree changes."""
        return self.model.class_name(self.member.column if self.run.steps_per_epoch > 1 else 1)

    def residual(self, row: int) -> Formula:
        point = self.run.row_mark(row)
        work = Number(self.run.targets[self.member.column, row], point) - self.predictions[row]
        return Formula("r", self.residuals[row], "y − p" if self.run.classes else "y − ŷ", work, point)

    @lazy
    def _newton_sums(self) -> tuple[Floats, Floats]:
        return newton_sums(self.member.tree, self.leaves, self.predictions, self.run.weights_of(self.chosen))

    def leaf_value(self, leaf: int) -> Formula:
        run, tree, vote = self.run, self.member.tree, self.member.votes[leaf, 0]
        value = vote / self.member.alpha
        if not run.classes:
            added = Number(tree.value[leaf, 0] * tree.weight[leaf])
            return Formula("leaf", value, "Σ r / n", added / tree.weight[leaf], self.mark)
        residual, curvature = self._newton_sums
        if abs(vote) == LONGEST_STEP or curvature[leaf] < 1e-150:
            return Formula("leaf", value, mark=self.mark, remark=f"a score moves by {figure(LONGEST_STEP)} at most")
        work: Expression = Number(residual[leaf]) / curvature[leaf]
        if run.steps_per_epoch > 1:
            work = work * (run.classes - 1) / run.classes
        return Formula("leaf", value, self._leaf_rule, work, self.mark)

    @property
    def _leaf_rule(self) -> str:
        if not self.run.classes:
            return "Σ r / n"
        top, bottom = self._sum_names
        rule = f"({top}) / ({bottom})" if self.run.class_weights else f"{top} / {bottom}"
        return rule + (" · (K − 1) / K" if self.run.steps_per_epoch > 1 else "")

    @property
    def _sum_names(self) -> tuple[str, str]:
        return ("Σ q · r", "Σ q · p(1 − p)") if self.run.class_weights else ("Σ r", "Σ p(1 − p)")

    def _value_for(self, row: int) -> float:
        return float(self.member.votes[self.leaves[row], 0] / self.member.alpha)

    def update(self, row: int) -> Formula:
        point = self.run.row_mark(row)
        work = Number(self.old[row], point) + self.member.alpha * Number(self._value_for(row), self.mark)
        return Formula(self.score, self.new[row], "old + rate · leaf", work, point, assigns=True)

    def sections(self, row: int, focus: Mark | None) -> list[Section]:
        run, score = self.run, self.score
        search = run.root_search(self.position, self.residuals, self.chosen)
        working = root_working(run, self.position, search, focus, "r")
        growing = "The tree parts the points by their residuals, as a regression tree does."
        more: dict[str, Callable[[int], Entry]] = {
            f"old {score}": lambda at: self.old[at],
            "leaf": self._value_for,
            f"new {score}": self.update,
        }
        update: list[Block] = [
            Rule(f"{score} ← {score} + rate · leaf", f"with rate = {figure(self.member.alpha)}"),
            rows_table(run, None, more, inputs=False, around=row),
            f"For point {run.problem.rows[row] + 1}:",
            self.update(row),
        ]
        return [
            class_weights_section(run.schema),
            Section("The residuals", self._residual_blocks(row)),
            Section("The tree", [growing, *working.whole_tree()]),
            Section("The leaves", self._leaf_blocks(int(self.leaves[row]), working.mark)),
            Section("The update", update),
        ]

    def _residual_blocks(self, row: int) -> list[Block]:
        run, chosen = self.run, self.chosen
        more: dict[str, Callable[[int], Entry]] = {self.score: lambda at: self.old[at]}
        blocks: list[Block] = [Rule("r = y − ŷ", "where ŷ is the prediction so far")]
        if run.classes:
            many = run.steps_per_epoch > 1
            link = f"exp({self.score}) / Σ exp(F)" if many else "1 / (1 + exp(−F))"
            blocks = [
                Rule(
                    f"p = {link}",
                    f"from the scores F before this round, of K = {run.classes} classes"
                    if many
                    else "where F is the score so far",
                ),
                Rule("r = y − p", f"where y is 1 for {self.subject}, and otherwise 0"),
            ]
            more["p"] = self._probability
        more["r"] = self.residual
        if run.class_weights:
            more["q"] = lambda at: run.class_weight_by_row[at]
        if chosen is not None:
            blocks.append(
                f"This round draws {counted(int(chosen.sum()), 'point')} at random, and learns only from them."
            )
            more["drawn"] = lambda at: "yes" if chosen[at] else "no"
        table = rows_table(run, None, more, inputs=run.prepared.shape[1] + len(more) <= 6, around=row)
        return [*blocks, table, f"For point {run.problem.rows[row] + 1}:", self.residual(row)]

    @lazy
    def _scores(self) -> Floats:
        """All of them, before the round."""
        run = self.run
        return run.totals(self.round * run.steps_per_epoch, run.prepared) + run.baseline[:, None]

    def _probability(self, row: int) -> Formula:
        point, own = self.run.row_mark(row), self.old[row]
        if self.run.steps_per_epoch == 1:
            return Formula("p", self.predictions[row], "", 1 / (1 + exp(-own)), point)
        return Formula("p", self.predictions[row], "", _softmax_work(self._scores[:, row], own), point)

    def _leaf_blocks(self, shown: int, mark: Callable[[int], Mark]) -> list[Block]:
        run, tree = self.run, self.member.tree
        leaves, (top, bottom) = tree.leaves, self._sum_names

        def row(place: int) -> Row:
            leaf = int(leaves[place])
            rows = np.flatnonzero(self.leaves == leaf)
            rows = rows if self.chosen is None else rows[self.chosen[rows] > 0]
            r, p, q = self.residuals[rows], self.predictions[rows], run.class_weight_by_row[rows]
            added, curvature = summed(r, lambda i: run.row_mark(rows[i]), 4), products(p, 1 - p, most=4)
            if run.class_weights:
                added = products(q, r, lambda i: run.row_mark(rows[i]), most=4)
                curvature = products_of((q, p, 1 - p), most=4)
            sums = [Formula(top, tree.value[leaf, 0] * tree.weight[leaf], "", added)]
            if run.classes:
                sums.append(Formula(bottom, self._newton_sums[1][leaf], "", curvature))
            cells = conditions(run.schema, tree, leaf), tree.weight[leaf], *sums, self.leaf_value(leaf)
            return Row(cells, mark(leaf), leaf == shown)

        columns = "where", "n", top, *([bottom] if run.classes else []), "leaf"
        table = ValueTable(columns, len(leaves), row, int(leaves.searchsorted(shown)))
        over = "over the points in the leaf" if run.class_weights else "over the n points in the leaf"
        return [Rule(f"leaf = {self._leaf_rule}", over), table, self.leaf_value(shown)]


def _start_formulas(run: BoostingRun, model: BoostingModel) -> tuple[Formula, ...]:
    rows = len(run.problem)
    if not run.classes:
        return (Formula("ŷ", run.baseline[0], "Σ y / n", summed(run.problem.target, run.row_mark) / rows),)
    if run.classes == 2:
        rule = f"ln({literal(model.class_name(1))} / {literal(model.class_name(0))})"
        if run.class_weights:
            return (Formula("F", run.baseline[0], rule, ln(Number(rows / 2) / (rows / 2)), remark="by their weights"),)
        return (Formula("F", run.baseline[0], rule, ln(class_total(run, 1) / class_total(run, 0))),)
    return tuple(
        Formula(_score_name(model, k), run.baseline[k], "ln(share)", ln(class_total(run, k) / rows))
        for k in range(run.classes)
    )


@roles.table_columns.register
def _table_columns(run: BoostingRun) -> Sequence[str]:
    symbol = "F" if run.classes else "ŷ"
    scores = [f"{symbol}{subscript(row + 1)}" for row in run.problem.rows] if lists_each_row(run) else []
    label = ["class"] if run.steps_per_epoch > 1 else []
    return [*label, "first question", "leaves", "depth", "mean |r|", "least step", "greatest step", "loss", *scores]


@roles.table_row.register
def _table_row(run: BoostingRun, before: State, after: State) -> Sequence[Cell]:
    member = run.members[before.index]
    label = [run.model(before).class_name(member.column)] if run.steps_per_epoch > 1 else []
    steps, residual = member.votes[member.tree.leaves], np.abs(run.residuals(before.index)).mean()
    cells = [*label, *tree_cells(run, before.index), residual, steps.min(), steps.max(), run.objective(after)]
    if lists_each_row(run):
        cells += list(run.totals(after.index, run.prepared)[member.column] + run.baseline[member.column])
    return cells


@roles.explain_prediction.register
def _explain_prediction(model: BoostingModel, prepared: Floats) -> Explanation:
    votes, totals, step = model.votes_for(prepared), model.totals(prepared[None]), len(model.baseline)
    scores, outputs = totals[:, 0] + model.baseline, model.from_totals(totals)[0]

    def score(column: int) -> Formula:
        own = np.arange(column, len(votes), step)
        work = Number(model.baseline[column]) + summed(votes[own, column], lambda i: member_mark(own[i]), 5)
        return Formula(_score_name(model, column), scores[column], "start + Σ rate · leaf", work)

    lines, chance = compared([score(column) for column in leading(scores, 3)]), []
    predicted, trees = answer(model.schema, outputs), counted(len(votes), "tree")
    if model.classes is None:
        sentence = f"The mean plus the corrections of {trees} comes to {predicted}."
    elif step == 1:
        chance.append(Formula(output_name(model, 1), outputs[1], "1 / (1 + exp(−F))", 1 / (1 + exp(-scores[0]))))
        sentence = (
            f"The corrections of {trees} add up to the log-odds of {model.class_name(1)}. The answer is {predicted}."
        )
    else:
        winner = int(outputs.argmax())
        work = _softmax_work(scores, scores[winner])
        rule = f"1 / Σ exp(F − {_score_name(model, winner)})"
        chance.append(Formula(output_name(model, winner), outputs[winner], rule, work))
        sentence = f"Each class adds up its own trees, and {predicted} has the highest score."

    def cells(member: Member, leaf: int) -> list[Entry]:
        vote, label = member.votes[leaf, 0], [model.class_name(member.column)] if step > 1 else []
        value = vote / member.alpha
        return [*label, value, Formula("rate · leaf", vote, "", member.alpha * Number(value))]

    def sections() -> list[Section]:
        columns = *(["class"] if step > 1 else []), "leaf value", "rate · leaf"
        start = "the training mean" if model.classes is None else "the score before any tree, from the class shares"
        added: list[Block] = [f"The start is {start}.", *lines]
        if step > len(lines):
            others = leading(scores)[len(lines) :]
            added += on_request("The other classes", lambda: list(map(score, others)), step <= 6)
        return [
            Section("Each tree's correction", [votes_table(model, prepared, columns, cells)] if model.members else []),
            Section("The sum", added),
            Section("The probability", chance),
        ]

    return Explanation(sentence, (*lines, *chance), (), sections)
