"""Values that differ only in late digits, or only by rounding, are shown for what they are."""

import re

import numpy as np
import pytest

from engine.data.viewport import Viewport
from engine.evaluation.ranking import Ranking
from engine.evaluation.squares import sums_of_squares
from tests.gui.tables.test_tables import accept, paste, type_cell

ONES = [1.0, 0.7 + 0.2 + 0.1] * 4
Y = [2.1, 3.9, 6.2, 7.8, 10.1, 11.9, 14.2, 15.8]


def open_text(user, text):
    paste(user, text)
    accept(user)


def test_a_column_that_varies_only_by_rounding_is_not_proposed_over_x(user):
    rows = "".join(f"{a},{c!r},{y}\n" for a, c, y in zip(range(1, 9), ONES, Y, strict=True))
    open_text(user, "a,c,y\n" + rows * 4)  # a shorter table keeps all its columns
    assert user.dataset.inputs.names == ("a",)


def test_its_axis_is_that_of_a_constant():
    assert Viewport.around(np.column_stack([ONES, Y]))[:2] == pytest.approx((0, 2))


def test_predicting_the_mean_explains_exactly_nothing():
    sums = sums_of_squares(Y, np.full(8, np.mean(Y) + 2e-15))
    assert (sums.ssr, sums.r2) == (0, 0)


def test_why_is_headed_with_the_digits_that_tell_the_sides_apart(user):
    open_text(user, "x,y\n1000.01,A\n1000.02,A\n1000.03,B\n1000.04,B\n")
    user.open_tab("Tree")
    user.click_at((1000.0235, 0.5))
    assert float(re.search(r"x = ([\d.]+)", user.tab.step.heading.text())[1]) == pytest.approx(1000.0235, abs=2e-4)
    user.click(user.tab.data.predict)
    type_cell(user, user.tab.predictions.table, 0, 1, "1000.0251")
    assert "x = 1000.0251" in user.tab.step.heading.text()


def test_a_threshold_has_the_digits_that_bear_out_its_counts():
    ranking = Ranking.of(np.array([0.99995, 0.99991, 0.6, 0.2]), np.array([True, False, True, False]))
    assert [ranking.digits_for(threshold) for threshold in (0.99993, 0.41234)] == [5, 3]
