"""Redo printed arithmetic from its text alone, as a student would."""

import math
import re
from itertools import combinations

from engine.explain.explanation import Explanation
from engine.explain.working import formulas_in

FUNCTIONS = {
    "sqrt": math.sqrt,
    "exp": lambda x: math.exp(min(x, 709)),
    "ln": math.log,
    "log2": math.log2,
    "tanh": math.tanh,
    "sin": math.sin,
    "cos": math.cos,
    "abs": abs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "gelu": lambda s: 0.5 * s * (1 + math.tanh(math.sqrt(2 / math.pi) * (s + 0.044715 * s**3))),
}
_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₂−·", "01234567892-*")
_NUMBER = r"−?\d+(?:\.\d+)?(?:e−?\d+)?"
# The names of results that a reader compares with each other.
_RIVALS = ("d[₁-₉]", "sum for ", "s for ", "joint ", "vote for ", r"P\(", r"F\(", "share of (?!point)", "cost as a ")


def calculate(text):
    text = re.sub(r" \[[^\]]*\]", "", text).replace("√", "sqrt")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: "**" + match[0], text).translate(_PLAIN)
    return eval(text, {"__builtins__": {}}, FUNCTIONS)


def check_arithmetic(explanation):
    """Assert that each printed sum gives its printed result, which is the real one. Returns how many there were."""
    assert explanation.sentence
    assert not re.search(r"\bnan\b", str(explanation))
    worked = [formula for formula in explanation.formulas if formula.work is not None]
    for formula in worked:
        printed = str(formula).removesuffix(f"   {formula.remark}" if formula.remark else "")
        work, result = map(calculate, re.split(" [=←≈] ", printed)[-2:])
        if printed.endswith(" ≈ 0"):
            size = max(formula.work.size(), 1e-280)
            assert abs(work) <= 2e-3 * size and abs(formula.result) <= 1e-10 * size, printed
            continue
        last_digit = (
            1 if 1e4 <= abs(result) < 1e12 else 10 ** (math.floor(math.log10(abs(result))) - 3) if result else 0
        )
        significant = len(re.sub(r"e.*|\D", "", re.split(" [=←] ", printed)[-1]).lstrip("0"))
        if significant > 5:  # the digits that it shows must be right too
            last_digit = max(10 ** (math.floor(math.log10(abs(result))) - significant + 1), 4e-13 * formula.work.size())
        slack = 0.5001 * last_digit + (1e-12 if not result else 0)
        assert abs(work - result) <= slack, printed
        assert abs(formula.result - result) <= slack, printed
    check_comparisons(explanation)
    return len(worked)


def _result(formula):
    return calculate(next(token.text for token in formula.tokens if token.role == "result").replace("∞", "1e999"))


def _differ(a, b):
    return not math.isclose(a, b, rel_tol=1e-12)


def check_comparisons(explanation):
    """Assert that the printed digits bear out every update, comparison and answer."""
    formulas = explanation.formulas
    for formula in formulas:
        text, shown = str(formula), _result(formula)
        if formula.assigns and formula.work is not None:
            operands = [calculate(token.text) for token in formula.tokens if token.role == "number"]
            for printed, exact in zip(operands, formula.work.numbers(), strict=True):
                assert printed != shown or not shown or not _differ(exact, formula.result), text
        if asked := re.search(rf"≤ ({_NUMBER})\? (Yes|No)", formula.remark):
            limit = calculate(asked[1])
            assert (shown <= limit) == (formula.result <= limit) == (asked[2] == "Yes"), text
        fired = re.search(rf"the sum ([≥<]) ({_NUMBER})", formula.remark)
        if fired and formula is not formulas[0]:  # a line that is checked alone has no sum beside it
            assert (_result(formulas[0]) >= calculate(fired[2])) == (fired[1] == "≥"), str(explanation)
    if fired := re.search(rf"sum (reaches|is below) the threshold ({_NUMBER})", explanation.sentence):
        assert (_result(formulas[-1]) >= calculate(fired[2])) == (fired[1] == "reaches"), str(explanation)
    for family in _RIVALS:
        rivals = [formula for formula in formulas if re.match(family, formula.name) and " ≈ " not in str(formula)]
        for a, b in combinations(rivals, 2):
            assert _result(a) != _result(b) or not _differ(a.result, b.result), f"{a}\n{b}"


def check_working(explanation, rows=6):
    """`check_arithmetic` for the whole working, details and tables too."""
    working = explanation.working()
    formulas = [formula for section in working.sections for formula in formulas_in(section.blocks, rows)]
    assert not re.search(r"\bnan\b", working.text(rows=rows))
    worked = sum(check_arithmetic(Explanation("A line of the working.", (formula,))) for formula in formulas)
    for formula in formulas:
        for terms in formula.work.long_sums() if formula.work else ():
            rest = next(each for each in formula.work.operands() if each.terms is terms)
            hidden = int(re.sub(r"\D", "", rest.remark))
            if hidden <= 200:
                values = [terms.term(i).value(17) for i in range(terms.count - hidden, terms.count)]
                assert abs(math.fsum(values) - rest.exact) <= 1e-9 * math.fsum(map(abs, values)), str(formula)
    return worked
