"""The sections of a step's working: the set-up, each row's score, probability and error, the slopes, and the cost."""

import math
from functools import partial

import numpy as np

from ....arrays import Floats, Ints
from ....core.class_weights_working import class_weight_blocks
from ....core.set_up import for_unit, row_name, rows_table, scaling_blocks
from ....explain.expression import TRAINING_CURVE, Expression, Mark, Number, exp, ln, total
from ....explain.formula import Formula
from ....explain.notation import literal, subscript
from ....explain.sums import products, products_of, summed
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable
from ....optimizers import explain as descent
from ....optimizers.descent import DescentState
from ....pausing import chunks
from ...linear.newton import newton_sections
from ...linear.working import (
    lines_or_table,
    penalty_rule,
    penalty_shares,
    rows_sentence,
    slopes_sentence,
    terms_written,
    weights_table,
)
from ..algorithm import LogisticRun
from ..model import LogisticModel
from .symbols import score_formula, score_rule, term_symbol, weight_symbol

_MOST_TERM_COLUMNS = 3


def set_up(
    run: LogisticRun, parameters: Floats, used: int | None = None, weights_are: str = "The weights so far:"
) -> Section:
    model = run.model_at(parameters)
    blocks: list[Block] = [rows_sentence(run, used), *scaling_blocks(run), *_product_blocks(model)]
    if len(run.terms) > _MOST_TERM_COLUMNS or run.shape[1] > 1 or (used is not None and used < len(run.inputs)):
        blocks.append(Details("The training rows", lambda: [rows_table(run)]))
    if run.shape[1] == 1:
        blocks += [
            f"The target y is 1 for {model.class_name(1)} and 0 for {model.class_name(0)}.",
            Rule(f"s = {score_rule(model)}", "a row's score, from a weight for each term and a bias"),
            Rule("p = 1 / (1 + exp(−s))", f"its probability of {model.class_name(1)}"),
        ]
    else:
        blocks += [
            "Each class has its own weights. The target y is 1 for a row's own class and 0 for the others.",
            Rule(f"s = {score_rule(model)}", "a row's score for a class"),
            Rule("Z = Σ exp(s − largest s),  p = exp(s − largest s) / Z", "softmax, over the row's classes"),
        ]
    blocks += class_weight_blocks(run.schema, "Each row's loss is multiplied by its q, and so its error p − y is too.")
    table = weights_table(parameters, partial(weight_symbol, model), run.order)
    return Section("Set-up", [*blocks, *_cost_rules(run), weights_are, table])


def _product_blocks(model: LogisticModel) -> list[Block]:
    terms, symbols = model.terms, model.schema.preparation.quoted_symbols
    if terms.scaling.is_identity:
        return []

    def row(place: int) -> Row:
        term = terms.width + place
        names = Rule(term_symbol(model, term)), Rule(terms.name(term, symbols))
        return Row((*names, terms.scaling.centre[term], terms.scaling.scale[term]))

    rule = Rule("φ = (product − mean) / sd", "each product of the inputs is standardised in its turn")
    return [rule, ValueTable(("φ", "product", "mean", "sd"), len(terms) - terms.width, row)]


def _mean_loss_rule(run: LogisticRun) -> str:
    return f"mean(−{'q · ' if run.class_weights else ''}ln P(right class))"


def _cost_rules(run: LogisticRun) -> list[Block]:
    rule, C = f"J = {_mean_loss_rule(run)}{penalty_rule(run, run.weight_letter)}", run.learner.C
    if math.isinf(C):
        return [Rule(rule, "the cost to be lowered")]
    return [
        Formula("λ", 1 / C, "1 / C", 1 / Number(C), remark="the strength of the penalty"),
        *penalty_shares(run, "λ", 1 / C, run.learner.l1_ratio),
        Rule(rule, "the penalty spares the bias"),
    ]


def _probability_formulas(scores: Floats, unit: int, p: float) -> list[Formula]:
    """From a row's scores to one unit's probability `p`, which comes last."""
    if len(scores) == 1:
        return [Formula("p", p, "1 / (1 + exp(−s))", 1 / (1 + exp(-scores[0])))]
    shifted = scores - scores.max()
    power = Formula("exp(s − largest s)", np.exp(shifted[unit]), work=exp(Number(scores[unit]) - scores.max()))
    z = Formula("Z", np.exp(shifted).sum(), "Σ exp(s − largest s)", summed(np.exp(shifted)))
    return [power, z, Formula("p", p, work=Number(power.result) / z.result)]


class Slopes:
    """The probabilities, errors and gradient of the step that follows a state."""

    def __init__(self, run: LogisticRun, before: DescentState) -> None:
        self.run, self.before, self.model = run, before, run.model_at(before.parameters)
        self.rows = run.batch_after(before)
        self.inputs = run.inputs if len(self.rows) == len(run.inputs) else run.inputs[self.rows]
        self.shares = np.empty((len(self.rows), run.shape[1]), order="F")
        for part in chunks(len(self.rows), self.model.rows_at_once):
            self.shares[part] = run.head.predict(run.scores(before.parameters, self.inputs[part]))

    def row_mark(self, place: int) -> Mark:
        return self.run.row_mark(self.rows[place])

    @property
    def _q(self) -> str:
        """What stands before a row's term in a rule."""
        return "q · " if self.run.class_weights else ""

    def weighted_sum(self, *factors: Floats, most: int | None = None) -> Expression:
        """Σ over the rows of the product of these factors, after any class weight."""
        if self.run.class_weights:
            factors = self.run.class_weight_by_row[self.rows], *factors
        return products_of(factors, self.row_mark, most or terms_written(len(self.rows)))

    def slope_symbol(self, position: int) -> str:
        term, unit = divmod(position, self.run.shape[1])
        return for_unit(self.model, "g_b" if term == len(self.run.terms) else f"g{subscript(term + 1)}", unit)

    def data_slope(self, position: int) -> tuple[str, Expression]:
        """The rule and the work of a slope, without the penalty's part."""
        term, unit = divmod(position, self.run.shape[1])
        errors = self.shares[:, unit] - self.run.targets[self.rows, unit]
        if term == len(self.run.terms):
            rule, work = "mean(q · (p − y))" if self._q else "mean(p − y)", self.weighted_sum(errors, most=4)
        else:
            rule = f"mean({self._q}(p − y) · {term_symbol(self.model, term)})"
            work = self.weighted_sum(errors, self.inputs[:, term])
        if len(self.rows) > 1:
            work /= len(self.rows)
        elif term < len(self.run.terms):
            rule = f"{self._q}(p − y) · {term_symbol(self.model, term)}"
        elif self._q:
            rule = "q · (p − y)"
        else:
            rule, work = "p − y", Number(self.shares[0, unit]) - self.run.targets[self.rows[0], unit]
        return rule, work

    def slope(self, position: int) -> Formula:
        rule, work = self.data_slope(position)
        return descent.explain_gradient(self.run, self.before, position, rule, work, self.slope_symbol(position))

    def errors_section(self) -> Section:
        """A row for each training row, and with softmax for each of its classes."""
        run, model, units = self.run, self.model, self.run.shape[1]
        shown = len(run.terms) if units == 1 and len(run.terms) <= _MOST_TERM_COLUMNS else 0

        def row(place: int) -> Row:
            i, unit = divmod(place, units)
            columns, p, y = self.inputs[i], self.shares[i, unit], run.targets[self.rows[i], unit]
            first: list[Entry] = columns[:shown].tolist() if units == 1 else [model.class_name(unit)]
            worked = score_formula(model, columns, unit), *_probability_formulas(columns @ model.matrix, unit, p)
            error = Formula("p − y", p - y, work=Number(p) - y)
            weight = [run.class_weight_by_row[self.rows[i]]] if self._q else []
            return Row((row_name(run, self.rows[i]), *first, *worked, y, error, *weight), self.row_mark(i))

        if units == 1:
            titles = [*(term_symbol(model, term) for term in range(shown)), "s", "p"]
        else:
            titles = ["class", "s", "exp(s − largest s)", "Z", "p"]
        table = ValueTable(("row", *titles, "y", "p − y", *(["q"] if self._q else [])), self.shares.size, row)
        return Section("Scores, probabilities and errors", [table])

    def newton_sections(self, after: DescentState) -> list[Section]:
        run, units, rows = self.run, self.run.shape[1], len(self.rows)

        def entry(first: int, second: int) -> tuple[str, Expression]:
            (j, unit), (k, other) = divmod(first, units), divmod(second, units)
            p, rest = self.shares[:, unit], float(unit == other) - self.shares[:, other]
            columns = [self.inputs[:, term] for term in (j, k) if term < len(run.terms)]
            names = "".join(f" · {term_symbol(self.model, term)}" for term in (j, k) if term < len(run.terms))
            work = self.weighted_sum(p, rest, *columns) / rows
            rule = f"mean({self._q}p · {'(1 − p)' if unit == other else '(−p′)'}{names})"
            if first == second and run.l2[first]:
                return f"{rule} + λ / m", work + Number(run.schedule.l2) / rows
            return rule, work

        penalty = "a penalised weight's own entry also gets λ / m" if run.schedule.l2 else ""
        rules: list[Block] = [
            "H holds the second derivatives of J, with the weights counted from 0 in the order above.",
            Rule(f"H_jk = mean({self._q}p · (1 − p) · term_j · term_k)", penalty),
        ]
        if units > 1:
            rules.append("Where two weights belong to different classes, −p′ of the second takes the place of 1 − p.")
        return newton_sections(self.before, after, run.hessian(self.before.parameters), run.order, rules, entry)

    def sections(self, chosen: int) -> list[Section]:
        """From the set-up to the slopes."""
        order = self.run.order
        slopes = lines_or_table(lambda place: self.slope(order[place]), len(order), order.index(chosen))
        return [
            set_up(self.run, self.before.parameters, len(self.rows)),
            self.errors_section(),
            Section("Slopes", [slopes_sentence(self.run), *slopes]),
        ]


def cost_section(run: LogisticRun, state: DescentState, cost: Formula, folded: bool = True) -> Section:
    """How `cost` comes about. `folded` puts the table of rows away, as that of a step's end."""
    model, losses = run.model_at(state.parameters), np.empty(len(run.inputs))
    for part in chunks(len(losses), model.rows_at_once):
        losses[part] = run.head.losses(run.scores(state.parameters, run.inputs[part]), run.targets[part])
    table = _loss_table(run, model, losses, run.problem.target)
    q = run.class_weight_by_row
    added = products(q, losses, run.row_mark, run.row_mark, 4) if run.class_weights else summed(losses, run.row_mark)
    lines = [
        Formula(run.loss_name, (q * losses).mean(), _mean_loss_rule(run), added / len(losses), TRAINING_CURVE),
        *descent.penalty_formulas(run, state.parameters),
        cost,
    ]
    if folded:
        return Section("The new cost", [Details("Each row's loss with the new weights", lambda: [table]), *lines])
    return Section("Cost", [table, *lines])


def _loss_table(run: LogisticRun, model: LogisticModel, losses: Floats, labels: Ints) -> ValueTable:
    def row(at: int) -> Row:
        label, scores = int(labels[at]), run.inputs[at] @ model.matrix
        name, right = f"P({literal(model.class_name(label))})", math.exp(-losses[at])
        if len(scores) == 1:
            rule, against = ("1 / (1 + exp(−s))", -scores[0]) if label else ("1 / (1 + exp(s))", scores[0])
            score, share = score_formula(model, run.inputs[at], 0), Formula(name, right, rule, 1 / (1 + exp(against)))
        else:
            shifted = scores - scores.max()
            score = score_formula(model, run.inputs[at], label)
            share = Formula(name, right, "exp(s − largest s) / Z", exp(shifted[label]) / total(map(exp, shifted)))
        # Very near 0 or 1, a probability has too few digits left to take the logarithm of.
        work = Number(0) - ln(right) if 1e-6 < losses[at] < 600 else None
        loss = Formula(f"−ln {name}", losses[at], work=work)
        return Row((row_name(run, at), model.class_name(label), score, share, loss), run.row_mark(at))

    return ValueTable(("row", "class", "s", "P(right class)", "−ln P"), len(losses), row)
