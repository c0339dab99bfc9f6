import numpy as np
import pytest

from engine.explain.explanation import Explanation
from engine.explain.expression import Number, sqrt, total
from engine.explain.formula import Formula
from engine.explain.notation import amount, decimals, figure
from tests.calculator import check_arithmetic


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.30000000000000004, "0.3"),
        (-0.0, "0"),
        (-1.23456e-7, "−1.235e−7"),
        (1700000060.4, "1700000060"),
        (np.nan, "–"),
    ],
)
def test_figures(value, text):
    assert figure(value) == text


def test_operands_get_just_enough_digits():
    assert str(Formula("d", 1.0000123 - 1.0, work=Number(1.0000123) - 1.0)) == "d = 1.0000123 − 1 = 1.23e−5"
    assert str(Formula("p", 2 / 3 * -3, "a · b", Number(2 / 3) * -3)) == "p = a · b = 0.6667 · (−3) = −2"
    assert str(Formula("z", 0.1 + 0.2 - 0.3, work=Number(0.1) + 0.2 - 0.3)) == "z = 0.1 + 0.2 − 0.3 = 0"


def test_a_result_halfway_between_two_roundings_keeps_its_five():
    large, other = 1000000001.685, 999999999.8075
    assert str(Formula("d", large - other, work=Number(large) - other)).endswith("= 1.8775")


def test_a_wrong_rule_is_not_papered_over():
    with pytest.raises(AssertionError):
        check_arithmetic(Explanation("Wrong.", (Formula("s", 3.1, work=Number(1) + 2),)))


@pytest.mark.parametrize("seed", range(4))
def test_random_sums_can_be_redone(seed):
    generator = np.random.default_rng(seed)
    for _ in range(100):
        values = generator.normal(size=9) * 10.0 ** generator.integers(-6, 7, 9)
        a, b, c, d = values[:4]
        formulas = (
            Formula("f", a - b * c / (abs(d) ** 0.5 + 1e-8), work=a - Number(b) * c / (sqrt(abs(d)) + 1e-8)),
            Formula("g", (a - (b - c)) ** 2 / (d / a), work=(Number(a) - (Number(b) - c)) ** 2 / (Number(d) / a)),
            Formula("h", values.sum(), work=total(values)),
        )
        assert check_arithmetic(Explanation("Sums.", formulas)) == 3


def test_terms_that_cancel_beyond_a_calculator_give_about_zero():
    work = (Number(-13193.67300571152) + 1142.1846948282328 + 12051.488310880784) / 445
    assert str(Formula("g", -2.917e-11, work=work)) == "g = (−13194 + 1142 + 12051) / 445 ≈ 0"


def test_huge_costs_are_short_and_r2_keeps_its_width():
    assert [amount(440778028539.0), amount(474316.0)] == ["4.408e11", "474316"]
    assert [decimals(-2e-16), decimals(0.92), decimals(-18860.0)] == ["0.000", "0.920", "−2e4"]
