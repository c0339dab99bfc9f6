"""The table of standard errors, the bands and the plots of residuals, with real clicks."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from scipy import stats

from engine.explain.lines import as_text
from engine.explain.notation import figure
from engine.learners.linear.uncertainty.pictures import Bands, bands, boundary_band
from engine.learners.regression.diagnostics import curve_without_strongest
from gui.tables.sources import SAMPLES


def least_squares(user):
    x, y = user.dataset.coordinates[~user.dataset.is_test].T
    return sm.OLS(y, sm.add_constant(x)).fit()


@pytest.fixture
def terms(user):
    user.open_tab("Regression")
    user.preset("line")
    user.press("Terms")
    return user.tab.view.terms


def test_the_table_appears_at_the_end_of_the_run_and_opens_its_working(user, terms):
    assert "before the end" in terms.reason.text.text() and not terms.table.isVisible()
    user.press("Go to the end")
    errors = [figure(each) for each in least_squares(user).bse]
    assert terms.table.isVisible() and not terms.reason.isVisible()
    assert [cells[2] for cells in terms.table.shown.table[1:]] == errors
    terms.table.grab()
    user.click(terms.table, next(spot for spot in terms.table.hotspots if spot.action).rect.center())
    text = as_text(user.tab.working.sheet.lines)
    assert "For “intercept”" in text and all(f"= {each}" in text for each in errors)
    user.press("Squares")
    assert user.tab.working.shown.is_of_step


def test_a_penalty_is_explained_and_can_be_removed(user, terms):
    user.set("alpha", "1")
    assert "penalty" in terms.reason.text.text()
    user.press("Remove the penalty")
    assert terms.table.isVisible() and user.tab.context.learner.alpha == 0


def test_the_bands_follow_a_dragged_point(user, terms):
    user.press("confidence")
    user.press("prediction")
    before, place = user.picture.answer(bands), user.dataset.coordinates[~user.dataset.is_test][0]
    user.tab.context.change_view(tool="move")
    seen = []
    user.tab.player.pictured.connect(lambda picture: seen.append(picture.answer(bands)))
    user.drag(*(place + np.array([0, up]) for up in np.linspace(0, 1, 12)), pause=16)
    assert len(seen) > 1 and all(isinstance(each, Bands) for each in seen)  # they never blink
    after = user.picture.answer(bands)
    expected = least_squares(user).get_prediction(sm.add_constant(after.confidence[0, :, 0]))
    assert not np.allclose(before.prediction, after.prediction)
    assert_allclose(after.confidence[..., 1].T, expected.conf_int())
    assert_allclose(after.prediction[..., 1].T, expected.conf_int(obs=True))
    user.set("alpha", "1")
    assert "no bands" in user.tab.canvas_card.legend.text()


def test_quantiles_and_leverage(user, terms):
    user.press("Residuals")
    plot = user.tab.view.residuals.plot
    user.press("Quantiles")
    assert plot.cloud.titles[1] == "residual / RMSE"
    user.press("Leverage")
    user.press("Go to the end")
    influence, rows = least_squares(user).get_influence(), np.flatnonzero(~user.dataset.is_test)
    residuals, strongest = influence.resid_studentized_internal, influence.cooks_distance[0].argmax()
    assert_allclose(plot.cloud.places.T, [influence.hat_matrix_diag, residuals])
    row, curve = user.picture.answer(curve_without_strongest)
    others = user.dataset.coordinates[np.delete(rows, strongest)]
    assert row == plot.leverage.strongest == rows[strongest]
    assert_allclose(curve[:, 1], np.polyval(np.polyfit(*others.T, 1), curve[:, 0]))
    user.press("Quantiles")
    assert_allclose(plot.cloud.places.T, [stats.norm.ppf((np.arange(len(rows)) + 0.5) / len(rows)), np.sort(residuals)])
    assert user.picture.answer(curve_without_strongest) is None


def test_a_long_table_scrolls(user, terms):
    user.window.resize(1100, 700)
    user.window.tables.open_sample(next(sample for sample in SAMPLES if sample.target == "body_mass_g"))
    user.wait_until(lambda: user.dataset.source)
    user.settle()
    user.key(Qt.Key.Key_End)
    table = terms.table
    assert table.scroll_bar.isVisible() and "species = Adelie" in table.shown.remarks[0]
    table.scroll_bar.setValue(table.scroll_bar.maximum())
    table.grab()
    assert [spot.mark.key for spot in table.hotspots if spot.mark][-1] == len(table.shown.table) - 2


def test_logistic_regression(user):
    user.open_tab("Logistic")
    user.preset("moons")
    user.press("Terms")
    page = user.tab.view.terms
    assert page.bars.isVisible() and not page.reason.isVisible()
    user.press("Standard errors")
    user.press("Remove the penalty")
    train = ~user.dataset.is_test
    result = sm.Logit(user.dataset.target[train], sm.add_constant(user.dataset.coordinates[train])).fit(disp=0)
    assert page.table.isVisible()
    assert [cells[2] for cells in page.table.shown.table[1:]] == [figure(each) for each in result.bse]
    edges = user.press("Confidence band").answer(boundary_band).edges
    edges = sm.add_constant(edges[~np.isnan(edges[:, 0])])
    errors = np.sqrt(np.einsum("ij,jk,ik->i", edges, result.cov_params(), edges))
    assert_allclose(np.abs(edges @ result.params) / errors, 1.96, 0.01)
    user.preset("and")
    assert page.reason.isVisible() and page.bars.isVisible()
