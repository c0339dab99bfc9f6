"""What the lesson on uncertainty says in words is true of its runs."""

import numpy as np
import pytest
from scipy import stats

from engine.lessons.files import load_lesson
from tests.engine.document.samples import defaults
from tests.engine.lessons.test_claims import value
from tests.engine.lessons.test_format import ROOT, situation


@pytest.fixture(scope="module")
def runs():
    """By page number, the opening scene and that of Show me."""
    pages = load_lesson(next((ROOT / "resources" / "lessons").glob("*-uncertainty.fitlesson")), defaults()).pages
    return {number: (situation(page.stage), situation(page.task.solution)) for number, page in enumerate(pages, 1)}


def test_another_sample_moves_the_slope_by_about_a_standard_error(runs):
    old, new = runs[1]
    assert 0.3 < abs(value(new, "slope") - value(old, "slope")) / value(old, "slope_se") < 3


def test_four_times_the_points_halve_the_standard_error(runs):
    old, new = runs[2]
    assert value(new, "points") == 4 * value(old, "points")
    assert 0.4 < value(new, "slope_se") / value(old, "slope_se") < 0.65


def test_only_the_prediction_band_holds_most_points(runs):
    fit = runs[3][0].step.model.inference()
    misses = np.abs(fit.residuals) / (fit.summary.critical_value * fit.summary.s)
    assert np.mean(misses < np.sqrt(fit.leverages)) < 0.3 and 0.93 < np.mean(misses < np.sqrt(1 + fit.leverages)) < 0.98


def test_p_and_the_interval_go_together(runs):
    old, new = runs[4]
    assert value(old, "slope_p") == pytest.approx(0.2) and value(old, "slope_low") < 0
    assert value(new, "slope_p") < 0.05 and value(new, "slope_low") > 0


def test_one_far_point_overrules_eight(runs):
    old, new = runs[5]
    fit = new.step.model.inference()
    assert value(old, "cooks_distance") < 1 < value(new, "cooks_distance") and fit.cooks_distances.argmax() == 8
    assert value(new, "slope") < 0 < (fit.design.to_user_units @ fit.weights_without(8))[1]


def test_outliers_bend_the_low_end_of_the_quantile_plot(runs):
    old, new = (np.sort(each.step.model.inference().standardised_residuals) for each in runs[6])
    assert stats.shapiro(old).pvalue > 0.2 and stats.shapiro(new).pvalue < 0.001
    assert (new - stats.norm.ppf((np.arange(len(new)) + 0.5) / len(new)))[:8].min() < -0.7
