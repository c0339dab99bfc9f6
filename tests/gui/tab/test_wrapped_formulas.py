"""A formula that wraps on the step's card keeps clear of the next one."""

from engine.explain.expression import Number, total
from engine.explain.formula import Formula
from gui.tab.panels.formulas import Formulas


def test_a_wrapped_formula_ends_above_the_next(user, qtbot):
    values = [1.234567e-8] * 4
    long = Formula("g", sum(values), "mean(p − y)", total([Number(value) * 1 for value in values]))
    card = Formulas(user.tab.context.spotlight)
    qtbot.addWidget(card)
    card.resize(420, 200)
    card.show()
    card.show_formulas([long, Formula("d", 3.9e-7)])
    (_, first, upper), (_, second, lower) = card.boxes
    assert upper.height > 1.5 * lower.height
    assert first + upper.descent <= second - lower.ascent + 2  # boxes have a margin around their letters
