"""The structure of a working, and the mathematics that is read from its lines."""

import math
import random

import numpy as np
import pytest

from engine.explain.explanation import Explanation
from engine.explain.expression import Number, absolute, exp, sqrt
from engine.explain.formula import Formula
from engine.explain.latex import latex_of_maths
from engine.explain.lines import TableLines, WorkingOptions, lines_of
from engine.explain.maths import Atom, Brackets, Fraction, Root, Scripts, parse, parse_tokens
from engine.explain.notation import literal
from engine.explain.sums import summed
from engine.explain.working import Details, Row, Section, ValueTable
from tests.calculator import check_working


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("w − η · m̂ / (√v̂ + ε)", r"w-\frac{\eta\cdot\hat{m}}{\sqrt{\hat{v}}+\varepsilon}"),
        ("1 / (1 + exp(−s))", r"\frac{1}{1+e^{-s}}"),
        ("S_xy / S_xx", r"\frac{S_{xy}}{S_{xx}}"),
        ("a / b · c / d", r"\frac{a}{b}\cdot\frac{c}{d}"),
        ("h₁⁽²⁾", "h_{1}^{(2)}"),
        (f"P({literal('a / b_1')})", r"P(\text{a/b\_1})"),
        ("(a", "(a"),
    ],
)
def test_a_line_is_read_as_a_reader_would(text, latex):
    assert latex_of_maths(parse(text)).replace(" ", "") == latex


def as_python(maths):
    def one(node):
        if isinstance(node, Atom):
            return {"·": "*", "×": "*", "e": "math.e"}.get(node.text, node.text.replace("−", "-"))
        if isinstance(node, Fraction):
            return f"(({as_python(node.top)})/({as_python(node.bottom)}))"
        if isinstance(node, Scripts):
            return f"({one(node.base)}**({as_python(node.above)}))"
        name = (
            "math.sqrt" if isinstance(node, Root) else "abs" if isinstance(node, Brackets) and node.left == "|" else ""
        )
        return f"{name}({as_python(node.body)})"

    return "".join(map(one, maths))


def test_a_typeset_sum_has_the_value_of_the_written_one():
    chance = random.Random(0)

    def expression(depth):
        if not depth:
            return Number(chance.choice([-1, 1]) * chance.uniform(0.5, 2) * chance.choice([1, 1, 1e-6]))
        a, b = expression(depth - 1), expression(chance.randrange(depth))
        return chance.choice([a + b, a - b, a * b, a / b, a / b, a**2, sqrt(absolute(a)), exp(expression(0)) * a])

    for _ in range(400):
        work = expression(chance.randrange(1, 4))
        typeset = eval(as_python(parse_tokens(work.tokens(6))), {"math": math})
        assert typeset == pytest.approx(work.value(6), rel=1e-9), "".join(token.text for token in work.tokens(6))


def test_only_what_is_on_show_is_worked_out():
    asked = []

    def row(position):
        asked.append(position)
        return Row((f"row {position}", position / 3))

    sections = [Section("Rows", [ValueTable(("name", "x"), 10**9, row, around=500), Details("More", lambda: 1 / 0)])]
    _, table, fold = lines_of(sections, WorkingOptions(digits=6))
    assert len(asked) == 8 and 500 in asked and not fold.is_open
    assert table.extent == "Rows 497 to 504 of 1,000,000,000" and table.rows[0].cells[1].tokens[0].text == "165.333"


def test_a_long_sum_opens_as_a_table_of_all_its_terms():
    values = np.arange(30.0)
    formula = Formula("S", values.sum(), "Σ x", summed(values))
    explanation = Explanation("A sum.", (formula,))
    assert check_working(explanation) == 1
    opened = WorkingOptions(opened=(((0, 0), None), ((0, 0, 0), None)))
    (table,) = [line for line in lines_of(explanation.working().sections, opened) if isinstance(line, TableLines)]
    assert [row.cells[2].tokens[0].text for row in table.rows] == [str(number) for number in range(30)]


def test_the_reader_chooses_the_digits():
    working = Explanation("A third.", (Formula("t", 1 / 3, "a / b", Number(1) / 3),)).working()
    assert str(working) == "A third.\n\n1. Arithmetic\n  t = a / b = 1 / 3 = 0.3333"
    assert working.text(digits=7).endswith("= 0.3333333") and r"\frac{1}{3}=\boxed{0.33}" in working.latex(digits=2)
