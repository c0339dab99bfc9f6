"""The steps and predictions of AdaBoost, in words and formulas, and its rows in the Steps table."""

from collections.abc import Callable, Sequence

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....core.class_weights_working import class_weight_blocks
from ....core.model import Schema
from ....core.roles import Cell
from ....core.run import State
from ....core.set_up import rows_table
from ....explain.explanation import Explanation
from ....explain.expression import TRAINING_CURVE, Expression, Mark, Number, exp, ln, total
from ....explain.formula import Formula, compared
from ....explain.notation import counted, figure, literal, subscript
from ....explain.sums import products, summed
from ....explain.working import Block, Entry, Rule, Section, on_request
from ....lazy import lazy
from ....picking import leading
from ..ensemble.explain import (
    baseline_formulas,
    lists_each_row,
    member_mark,
    output_name,
    root_working,
    shown_member,
    shown_row,
    start_sections,
    tree_cells,
    votes_table,
)
from ..ensemble.model import Member
from ..formulas import answer
from ..working import points_table
from .algorithm import LEAST_WEIGHT, AdaBoostRun, in_whole_numbers
from .model import AdaBoostModel


@roles.explain_step.register
def _explain_step(run: AdaBoostRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    if before is None:
        return _explain_start(run, run.model(after))
    step = _Round(run, shown_member(after, focus))
    name, lines, marks, row = f"Tree {step.position + 1}", [step.error_formula()], [step.mark], None
    if not step.error:
        lines.append(Formula("α", step.alpha, mark=step.mark, remark="1 more than all earlier trees together"))
        sentence = f"{name} gets every point right, so it decides alone and boosting stops."
    elif not step.alpha:
        sentence = f"{name} is no better than guessing (ε = {figure(run.chance)}), so its α is 0 and boosting stops."
    else:
        row = shown_row(run, focus, step.wrong[0])
        lines += [step.alpha_formula(), *step.normaliser(), step.weight_formula(row)]
        marks.append(run.row_mark(row))
        wrong = counted(len(step.wrong), "point")
        sentence = f"{name} gets {wrong} wrong. They gain weight, so they matter more to the next tree."

    def sections() -> list[Section]:
        search = run.root_search(step.position, run.problem.target, in_whole_numbers(step.weights) * LEAST_WEIGHT)
        growing = "The tree counts each point by its weight, so n is a sum of weights."
        first = [
            *([] if step.position else [_class_weights(run)]),
            Section("The weights", step.weights_before()),
            Section("The tree", [growing, *root_working(run, step.position, search, focus).whole_tree()]),
            Section("Its error", [*step.mistakes(), lines[0]]),
        ]
        if row is None:
            return [*first, Section("Its vote", [*lines[1:], sentence])]
        return [
            *first,
            Section("Its vote", [step.alpha_terms(), lines[1]]),
            Section("The new weights", step.weights_after(row)),
            Section("All the trees so far", step.together()),
        ]

    return Explanation(sentence, tuple(lines), tuple(marks), sections)


def _explain_start(run: AdaBoostRun, model: AdaBoostModel) -> Explanation:
    rows, first = len(run.problem), run.row_weights(0)
    sentence = "There is no tree yet, and every point has the same weight."
    weights = [Formula("weight", first[0], "1 / n", Number(1) / rows)]
    if run.class_weights:
        sentence = "There is no tree yet, and every class has the same weight, which its points share."
        weights = [
            Formula(f"weight in {literal(model.class_name(label))}", first[at], "q / n", Number(q) / rows)
            for label, at, q in zip(
                *np.unique(run.problem.target, return_index=True), run.class_weights.by_class, strict=True
            )
        ]

    def sections() -> list[Section]:
        return [*start_sections(run, model, _class_weights(run)), Section("The first weights", weights)]

    return Explanation(sentence, (*weights[:3], *baseline_formulas(model)), sections=sections)


def _class_weights(run: AdaBoostRun) -> Section:
    return Section("Class weights", class_weight_blocks(run.schema, "They give the points their first weights."))


def _signs(schema: Schema) -> str:
    assert schema.classes is not None
    return f"A point's class y and a tree's answer h are +1 for “{schema.classes[1]}” and −1 for “{schema.classes[0]}”."


def _signed_sum(model: AdaBoostModel, prepared: Floats) -> Formula:
    """The discrete form's score for one row."""
    votes = model.votes_for(prepared)
    signed = votes[:, 1] - votes[:, 0]
    return Formula("f", signed.sum(), "Σ α · h", products(model.alphas, np.sign(signed), member_mark))


class _Round:
    """The formulas of the step that adds one tree."""

    def __init__(self, run: AdaBoostRun, position: int) -> None:
        self.run, self.position, self.mark = run, position, member_mark(position)
        self.error, self.alpha = run.errors[position], run.members[position].alpha
        self.weights, self.missed = run.row_weights(position), run.gets_wrong(run.members[position].tree)
        self.wrong = np.flatnonzero(self.missed)[leading(self.weights[self.missed])]  # the heaviest first

    @lazy
    def new_weights(self) -> Floats:
        return self.run.row_weights(self.position + 1)

    def weights_before(self) -> list[Block]:
        share = "q" if self.run.class_weights else "1"
        origin = f"tree {self.position} left" if self.position else f"{share} / {len(self.weights):,}"
        table = points_table(self.run, more={"w": lambda at: self.weights[at]})
        return [f"Each point has the weight w {'that' if self.position else '='} {origin}. They add up to 1.", table]

    def mistakes(self) -> list[Block]:
        if not len(self.wrong):
            return ["The tree gets no point wrong."]
        run, tree = self.run, self.run.members[self.position].tree
        more: dict[str, Callable[[int], Entry]] = {
            "tree says": lambda at: answer(run.schema, tree.value[tree.leaf_of(run.prepared[at, None])[0]]),
            "w": lambda at: self.weights[at],
        }
        return [f"The tree gets {counted(len(self.wrong), 'point')} wrong:", points_table(run, self.wrong, more)]

    def error_formula(self) -> Formula:
        work = summed(self.weights[self.wrong], lambda i: self.run.row_mark(self.wrong[i]), most=4)
        return Formula("ε", self.error, "Σ weight of wrong points", work, self.mark)

    def alpha_terms(self) -> str:
        classes = self.run.problem.class_count
        rate = f"The learning rate is {figure(self.run.learner.learning_rate)}"
        return f"{rate}, and there are K = {classes} classes." if classes > 2 else f"{rate}."

    def alpha_formula(self) -> Formula:
        error, classes = Number(self.error, self.mark), self.run.problem.class_count
        rule, work = "ln((1 − ε) / ε)", ln((1 - error) / error)
        if self.run.discrete:
            rule, work = f"½ · {rule}", Number(1) / 2 * work
            if self.run.learner.learning_rate == 1:
                return Formula("α", self.alpha, rule, work, self.mark)
        if classes > 2:
            rule, work = f"({rule} + ln(K − 1))", total([work, ln(classes - 1)])
        return Formula("α", self.alpha, f"rate · {rule}", self.run.learner.learning_rate * work, self.mark)

    @property
    def _vanishing(self) -> bool:
        """Whether the error is so small that the floor under the weights spoils the rule."""
        return self.error / 1e6 <= LEAST_WEIGHT

    def normaliser(self) -> list[Formula]:
        """Z, the sum of the weights before they are scaled, unless weights vanish."""
        if self._vanishing:
            return []
        error, alpha = Number(self.error, self.mark), Number(self.alpha, self.mark)
        rule, work = "1 − ε + ε · exp(α)", 1 - error + error * exp(alpha)
        if self.run.discrete:
            rule = "(1 − ε) · exp(−α) + ε · exp(α)"
            work = (1 - error) * exp(Number(-self.alpha, self.mark)) + error * exp(alpha)
        return [Formula("Z", self.run.normaliser(self.position), rule, work, self.mark)]

    def weight_formula(self, row: int) -> Formula:
        name, mark = f"weight of point {self.run.problem.rows[row] + 1}", self.run.row_mark(row)
        old, new = self.weights[row], self.new_weights[row]
        if min(old, new) <= LEAST_WEIGHT or self._vanishing:
            return Formula(name, new, mark=mark, remark="weights are kept from vanishing", assigns=True)
        work: Expression = Number(old, mark)
        rule = "old"
        if self.missed[row]:
            rule, work = "old · exp(α)", work * exp(Number(self.alpha, self.mark))
        elif self.run.discrete:
            rule, work = "old · exp(−α)", work * exp(Number(-self.alpha, self.mark))
        return Formula(name, new, f"{rule} / Z", work / self.run.normaliser(self.position), mark, assigns=True)

    def weights_after(self, row: int) -> list[Block]:
        more: dict[str, Callable[[int], Entry]] = {
            "tree is": lambda at: "wrong" if self.missed[at] else "right",
            "old w": lambda at: self.weights[at],
            "new w": self.weight_formula,
        }
        rules: list[Block] = [
            Rule("w ← w · exp(α) / Z", "where the tree is wrong"),
            Rule("w ← w / Z", "where it is right"),
        ]
        if self.run.discrete:
            rules = [
                f"{_signs(self.run.schema)} So y · h is +1 where the tree is right, and −1 where it is wrong.",
                Rule("w ← w · exp(−α · y · h) / Z"),
            ]
        return [
            *rules,
            "Z makes the new weights add up to 1.",
            *self.normaliser(),
            rows_table(self.run, None, more, inputs=False, around=row),
            self.weight_formula(row),
        ]

    def together(self) -> list[Block]:
        """How the vote of the trees up to this one does on the training points."""
        run, count = self.run, len(self.weights)
        totals = run.totals(self.position + 1, run.prepared)
        wrong = int(np.count_nonzero(totals.argmax(axis=0) != run.problem.target))
        more: dict[str, Callable[[int], Entry]] = {
            "Σ α for its class": lambda at: totals[run.problem.target[at], at],
            "largest Σ α": lambda at: totals[:, at].max(),
            "answer": lambda at: answer(run.schema, totals[:, at]),
        }
        rule: Block = "Each tree gives its α to the class that it picks, and the largest sum wins."
        if run.discrete:
            model = run.model(State(index=self.position + 1))
            rule = Rule("f = Σ α · h", "and its sign is the answer")
            more = {"f": lambda at: _signed_sum(model, run.prepared[at]), "answer": more["answer"]}
        return [
            rule,
            rows_table(run, None, more, inputs=False),
            Formula("training error", wrong / count, "wrong / points", Number(wrong) / count, TRAINING_CURVE),
        ]


@roles.table_columns.register
def _table_columns(run: AdaBoostRun) -> Sequence[str]:
    weights = [f"w{subscript(row + 1)}" for row in run.problem.rows] if lists_each_row(run) else ["largest weight"]
    return ["first question", "leaves", "depth", "ε", "α", "Z", *weights]


@roles.table_row.register
def _table_row(run: AdaBoostRun, before: State, after: State) -> Sequence[Cell]:
    at, weights = before.index, run.row_weights(after.index)
    listed = weights if lists_each_row(run) else [weights.max()]
    return [*tree_cells(run, at), run.errors[at], run.members[at].alpha, run.normaliser(at), *listed]


@roles.explain_prediction.register
def _explain_prediction(model: AdaBoostModel, prepared: Floats) -> Explanation:
    if not model.alphas.any():
        return Explanation("No tree has a vote yet, so every point gets the same answer.", baseline_formulas(model))
    votes, outputs = model.votes_for(prepared), model.compute(prepared[None])[0]
    winner = outputs.argmax()
    if model.discrete:
        return _explain_sign(model, prepared, int(winner))

    def vote(label: int) -> Formula:
        voters = np.flatnonzero(votes[:, label])
        work = summed(votes[voters, label], lambda i: member_mark(voters[i]))
        return Formula(f"vote for {literal(model.class_name(label))}", votes[:, label].sum(), "Σ α", work)

    lines = compared([vote(label) for label in leading(outputs, 3)])
    work = Number(votes[:, winner].sum()) / model.alphas.sum()
    share = Formula(output_name(model, winner), outputs[winner], "its vote / all votes", work)

    def cells(member: Member, leaf: int) -> list[Entry]:
        return [answer(model.schema, member.tree.value[leaf]), member.alpha]

    def sections() -> list[Section]:
        table, others = (
            votes_table(model, prepared, ("picks", "α"), cells, ("", model.alphas.sum())),
            leading(outputs)[3:],
        )
        rest = on_request("The other classes", lambda: list(map(vote, others)), len(others) <= 3)
        return [Section("Each tree's vote", [table]), Section("The count", [*lines, *rest, share])]

    voting = f"{np.count_nonzero(votes[:, winner]):,} of {counted(len(votes), 'tree')}"
    sentence = f"Each tree gives its α to one class. {model.class_name(winner)} gets most, from {voting}."
    return Explanation(sentence, (*lines, share), (), sections)


def _explain_sign(model: AdaBoostModel, prepared: Floats, winner: int) -> Explanation:
    score = _signed_sum(model, prepared)
    sign = "positive" if score.result > 0 else "negative" if score.result else "0, a tie that goes to the first class"
    verdict = f"f is {sign}, so the answer is {model.class_name(winner)}."

    def cells(member: Member, leaf: int) -> list[Entry]:
        picked = 2.0 * member.tree.value[leaf].argmax() - 1
        return [picked, member.alpha, picked * member.alpha]

    def sections() -> list[Section]:
        table = votes_table(model, prepared, ("h", "α", "α · h"), cells, ("", "", score.result))
        return [Section("Each tree's vote", [_signs(model.schema), table]), Section("The sign", [score, verdict])]

    return Explanation(
        f"Each tree votes +α for {model.class_name(1)}, or −α against. The sum {verdict}", (score,), (), sections
    )
