"""Logistic regression's prediction for one example."""

from collections import Counter
from functools import reduce
from operator import mul

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.expression import Mark, Number, exp, total
from ....explain.formula import Formula, compared
from ....explain.notation import literal, percent
from ....explain.working import Block, Details, Row, Section, ValueTable
from ....picking import leading
from ...linear.working import WEIGHTED_TERM_COLUMNS, lines_or_table, weighted_term_row
from ..model import LogisticModel
from .symbols import score_formula, term_symbol, weight_symbol

_MOST_LINES = 12  # of terms, and of scores


@roles.explain_prediction.register
def explain_prediction(model: LogisticModel, prepared: Floats) -> Explanation:
    assert model.classes is not None
    columns = model.terms.design(prepared[None])[0]
    scores, shares = columns @ model.matrix, model.compute(prepared[None])[0]
    raised = range(model.terms.width, len(model.terms))

    def product(place: int) -> Formula:
        return _term_formula(model, raised[place], prepared, columns[raised[place]])

    score_lines = compared([score_formula(model, columns, int(k)) for k in np.sort(leading(scores, _MOST_LINES))])
    share_lines = _probability_formulas(scores, shares, [literal(label) for label in model.classes])
    answer = f"class {model.class_name(shares.argmax())}, with probability {percent(shares.max())}"
    if len(scores) > 1:
        sentence = f"Each class has a score s. Softmax turns them into probabilities, and gives {answer}."
    else:
        side = "above 0" if scores[0] > 0 else "below 0" if scores[0] < 0 else "exactly 0"
        sentence = f"The score s is {side}, so the sigmoid gives {answer}."
    if len(raised) > _MOST_LINES:
        sentence += f" The first {_MOST_LINES} of {len(raised):,} products are shown."

    def sections() -> list[Section]:
        table = _weighted_terms(model, columns)
        terms = table if len(scores) == 1 else Details("Each term times its weight", lambda: [table])
        rest: list[Block] = []
        if len(scores) == 1:
            other = f"P({literal(model.class_name(0))})", shares[0], f"1 − {share_lines[0].name}"
            rest = [Formula(*other, 1 - Number(shares[1]))]
        elif len(scores) > _MOST_LINES:
            rest = ["Those are the likeliest classes. Here are all of them.", _class_table(model, columns, shares)]
        return [
            Section("Products of the inputs", lines_or_table(product, len(raised))),
            Section("Score" if len(scores) == 1 else "Scores", [terms, *score_lines]),
            Section("Probabilities", [*share_lines, *rest]),
            Section("Answer", [f"The likeliest is {answer}."]),
        ]

    lines = *map(product, range(min(len(raised), _MOST_LINES))), *score_lines, *share_lines
    return Explanation(sentence, lines, sections=sections)


def _probability_formulas(scores: Floats, shares: Floats, names: list[str]) -> list[Formula]:
    """The formulas that turn scores into probabilities. There is one score for two classes, or else one per class."""
    if len(scores) == 1:
        return compared([Formula(f"P({names[1]})", shares[1], "1 / (1 + exp(−s))", 1 / (1 + exp(-scores[0])))], 0.5)
    shifted = scores - scores.max()
    powers = np.exp(shifted)
    lines = [Formula("Z", powers.sum(), "Σ exp(s − largest s)", total(exp(s) for s in shifted))]
    for k in np.sort(leading(shares, _MOST_LINES)):
        work = exp(Number(scores[k]) - scores.max()) / powers.sum()
        lines.append(Formula(f"P({names[k]})", shares[k], work=work))
    return [lines[0], *compared(lines[1:])]


def _term_formula(model: LogisticModel, term: int, prepared: Floats, value: float) -> Formula:
    terms = model.terms
    work = reduce(mul, (Number(prepared[i]) ** exponent for i, exponent in Counter(terms.factors[term]).items()))
    if terms.scaling.is_identity:
        return Formula(term_symbol(model, term), value, work=work)
    rule = f"({terms.name(term, model.schema.preparation.quoted_symbols)} − mean) / sd"
    work = (work - terms.scaling.centre[term]) / terms.scaling.scale[term]
    return Formula(term_symbol(model, term), value, rule, work)


def _weighted_terms(model: LogisticModel, columns: Floats) -> ValueTable:
    def row(place: int) -> Row:
        unit, term = divmod(place, len(columns))
        position = term * model.matrix.shape[1] + unit
        weight = Number(model.matrix[term, unit], Mark("weight", position))
        return weighted_term_row(weight_symbol(model, position), weight, term_symbol(model, term), columns[term])

    return ValueTable(WEIGHTED_TERM_COLUMNS, model.matrix.size, row)


def _class_table(model: LogisticModel, columns: Floats, shares: Floats) -> ValueTable:
    scores, winner = columns @ model.matrix, int(shares.argmax())
    z = np.exp(scores - scores.max()).sum()

    def row(unit: int) -> Row:
        share = Formula("P", shares[unit], work=exp(Number(scores[unit]) - scores.max()) / z)
        return Row((model.class_name(unit), score_formula(model, columns, unit), share), chosen=unit == winner)

    return ValueTable(("class", "s", "P"), len(scores), row, winner)
