"""`model.summary()` of both linear models, against statsmodels, NIST and a worked example."""

import copy
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from engine import InputError, LogisticRegression, Regression, sklearn_script
from engine.data.inputs import as_inputs
from engine.explain.expression import Mark
from engine.learners.logistic.explain.summary import explain_summary as explain_logistic
from engine.learners.regression.explain.summary import explain_summary as explain_least_squares
from engine.playback.stored import StoredModel
from tests.calculator import check_working

X4, Y4 = [1, 2, 3, 4], [2, 3, 5, 4]
FREE = LogisticRegression(C=math.inf)


def agree(summary, result, rtol=1e-7):
    assert_allclose(summary.coefficients, result.params, rtol)
    assert_allclose(summary.standard_errors, result.bse, rtol)
    assert_allclose(summary.statistics, result.tvalues, rtol)
    assert_allclose(summary.p_values, result.pvalues, 1000 * rtol)
    assert_allclose(summary.intervals, result.conf_int(), 10 * rtol)
    assert summary.degrees_of_freedom == result.df_resid
    if hasattr(result, "fvalue"):
        ours = summary.s**2, summary.r_squared, summary.adjusted_r_squared, summary.f_statistic
        assert_allclose(ours, (result.scale, result.rsquared, result.rsquared_adj, result.fvalue), rtol)
        assert_allclose(summary.f_p_value, result.f_pvalue, 1000 * rtol)
    else:
        assert_allclose((summary.deviance, summary.null_deviance), (-2 * result.llf, -2 * result.llnull), 1e-6)


def sample(seed, rows=80, width=3):
    random = np.random.default_rng(seed)
    z = random.normal(size=(rows, width))
    y = z @ random.normal(size=width) / 2 + random.normal(size=rows)
    return (z + random.normal(size=width)) * 10 ** random.uniform(-1, 1, width), y


def mixed(seed=0, rows=150):
    X, y = sample(seed, rows, 2)
    random = np.random.default_rng(seed + 1)
    texts = {"kind": random.choice(["owl", "bat", "cat"], rows), "side": random.choice(["r", "l"], rows)}
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], **texts}), y + (texts["kind"] == "owl")


def refusal(model):
    with pytest.raises(InputError) as caught:
        model.summary()
    return caught.value.reason


def test_the_worked_example():
    summary = Regression().fit(X4, Y4).summary()
    assert_allclose(summary.coefficients, [1.5, 0.8])
    assert_allclose([summary.s, *summary.standard_errors, summary.p_values[1]], [0.9487, 1.162, 0.4243, 0.2], 1e-4)
    assert str(summary).splitlines()[2].split() == ["x", "0.8", "0.4243", "1.89", "0.2", "−1.025", "2.625"]
    assert "s = 0.9487 on 2 degrees of freedom" in str(summary) and "F(1, 2) = 3.556, p = 0.2" in str(summary)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("standardize", [True, False])
def test_random_tables(seed, standardize):
    X, y = sample(seed, 40 + 60 * seed, 1 + seed)
    agree(Regression(standardize=standardize).fit(X, y).summary(), sm.OLS(y, sm.add_constant(X)).fit())
    model = FREE.changed(standardize=standardize, max_iter=1000).fit(X, y > 0)
    agree(model.summary(), sm.Logit(y > 0, sm.add_constant(X)).fit(disp=0))


@pytest.mark.parametrize("solver", ["auto", "gd", "newton", "cd"])
def test_every_solver_that_arrives_gives_the_same_table(solver):
    X, y = sample(1)
    agree(Regression(solver=solver).fit(X, y).summary(), sm.OLS(y, sm.add_constant(X)).fit())


@pytest.mark.parametrize("degree", [2, 3, 5])
def test_polynomials(degree):
    X, y = sample(degree, width=1)
    summary = Regression(degree=degree).fit(X, y).summary()
    agree(summary, sm.OLS(y, np.vander(X[:, 0], degree + 1, increasing=True)).fit(method="qr"), 1e-6)
    assert summary.names[:3] == ("intercept", "x", "x²")


def test_degree_0_tests_the_mean():
    summary = Regression(degree=0, alpha=3).fit(X4, Y4).summary()
    assert_allclose([*summary.coefficients, *summary.standard_errors], [3.5, np.std(Y4, ddof=1) / 2])
    assert math.isnan(summary.f_statistic) and "F(" not in str(summary)


def test_text_inputs_have_a_reference_level_and_gaps_are_filled():
    X, y = mixed()
    X.loc[::9, "a"] = np.nan
    X = X[["kind", "side", "a", "b"]]
    filled = X.assign(a=X.a.fillna(X.a.median()), y=y, high=(y > 0) * 1)
    summary = Regression().fit(X, y).summary()
    agree(summary, smf.ols("y ~ kind + side + a + b", filled).fit())
    assert summary.names == ("intercept", "kind = cat", "kind = owl", "side = r", "a", "b")
    assert summary.references == {"kind": "bat", "side": "l"} and "Gaps in “a”" in str(summary)
    agree(FREE.fit(X, y > 0).summary(), smf.logit("high ~ kind + side + a + b", filled).fit(disp=0))


def test_a_missing_label_is_a_level_of_its_own():
    X, y = mixed()
    X = X[["kind"]].mask(np.arange(len(X))[:, None] % 7 == 0)
    agree(Regression().fit(X, y).summary(), smf.ols("y ~ kind", X.fillna("zz").assign(y=y)).fit())


def test_products_with_text_inputs():
    X, y = mixed(rows=300)
    summary = FREE.changed(degree=2).fit(X[["a", "kind"]], y > 0).summary()
    a, cat, owl = X.a, X.kind == "cat", X.kind == "owl"
    agree(summary, sm.Logit(y > 0, np.column_stack([a**0, a, cat, owl, a * a, a * cat, a * owl])).fit(disp=0))
    assert summary.names[-1] == "a·[kind = owl]"


def test_the_positive_class_sets_the_signs():
    X, y = sample(0)
    usual, other = (FREE.fit(X, y > 0, positive=label).summary() for label in (True, False))
    assert_allclose(other.coefficients, -usual.coefficients)
    assert other.positive == "False"


def test_other_levels_of_confidence():
    model = Regression().fit(X4, Y4)
    assert_allclose(model.summary(0.8).intervals, sm.OLS(Y4, sm.add_constant(X4)).fit().conf_int(0.2), atol=1e-9)
    with pytest.raises(InputError, match="between 0 and 1"):
        model.summary(95)


def test_bands_leverage_and_pull():
    X, y = sample(2, 30)
    inference, result = Regression().fit(X, y).inference(), sm.OLS(y, sm.add_constant(X)).fit()
    influence, new = result.get_influence(), sample(3, 5)[0]
    assert_allclose(inference.leverages, influence.hat_matrix_diag)
    assert_allclose(inference.standardised_residuals, influence.resid_studentized_internal)
    assert_allclose(inference.cooks_distances, influence.cooks_distance[0])
    expected = result.get_prediction(sm.add_constant(new))
    assert_allclose(inference.scores_at(as_inputs(new)), (expected.predicted_mean, expected.se_mean))
    without = inference.design.to_user_units @ inference.weights_without(0)
    assert_allclose(without, Regression().fit(X[1:], y[1:]).coefficients)


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Longley", "Wampler1", "Wampler2"])
def test_nist(name, outside_data):
    certified = json.loads((outside_data / "nist" / "certified.json").read_text())[name]
    table = pd.read_csv(outside_data / "nist" / f"{name}.csv").to_numpy(float)
    X, y, degree = table[:, :-1], table[:, -1], certified["degree"]
    summary = Regression(degree=degree).fit(X, y).summary()
    assert_allclose(summary.coefficients, certified["coefficients"], 1e-9)
    assert_allclose([summary.s, summary.r_squared], [certified["residual_sd"], certified["r_squared"]], 1e-9)
    design = sm.add_constant(X) if degree == 1 else np.vander(X[:, 0], degree + 1, increasing=True)
    sizes = np.abs(design).max(axis=0)
    expected = sm.OLS(y, design / sizes).fit(method="qr").bse / sizes if summary.s else 0.0
    assert_allclose(summary.standard_errors, expected, 1e-6)


def test_titanic(outside_data):
    table = pd.read_csv(outside_data / "courses" / "titanic.csv").dropna(subset=["Age", "Embarked"])
    summary = FREE.fit(table[["Sex", "Embarked", "Pclass", "Age", "Fare"]], table.Survived).summary()
    agree(summary, smf.logit("Survived ~ Sex + Embarked + Pclass + Age + Fare", table).fit(disp=0))


def test_penguins():
    table = pd.read_csv(Path(__file__).parents[3] / "resources" / "samples" / "penguins.csv").dropna()
    inputs = ["species", "island", "sex", "bill_length_mm", "flipper_length_mm"]
    summary = Regression().fit(table[inputs], table.body_mass_g).summary()
    agree(summary, smf.ols(f"body_mass_g ~ {' + '.join(inputs)}", table).fit())


@pytest.mark.parametrize(
    ("learner", "kind"),
    [
        (Regression(alpha=1), "penalty"),
        (Regression(alpha=1, l1_ratio=1), "penalty"),
        (Regression(solver="gd", max_iter=3), "short"),
        (Regression(solver="gd", learning_rate=50), "short"),
        (Regression(solver="sgd"), "short"),
        (LogisticRegression(), "penalty"),
        (FREE.changed(max_iter=2), "short"),
        (FREE.changed(solver="sgd", max_iter=5), "short"),
    ],
)
def test_each_remedy_gives_a_table(learner, kind):
    X, y = sample(0)
    y = y if isinstance(learner, Regression) else y > 0
    reason = refusal(learner.fit(X, y))
    assert reason.kind == kind
    assert len(learner.changed(**reason.remedies[0].changes).fit(X, y).summary().names) == 4


def test_only_the_last_step_has_a_table():
    *_, before, last = Regression(solver="auto").steps(X4, Y4)
    assert refusal(before.model).kind == "unfinished" and last.model.summary().s == pytest.approx(0.9**0.5)


def test_collinear_inputs_are_named():
    X, y = mixed()
    assert "“c” can be worked out from “a” and “b”" in refusal(Regression().fit(X.assign(c=X.a - 2 * X.b), y)).sentence
    assert "“c” never varies" in refusal(FREE.fit(X.assign(c=0.3), y > 0)).sentence
    assert (
        "“copy = r” can be worked out from “side = r”" in refusal(Regression().fit(X.assign(copy=X.side), y)).sentence
    )
    reason = refusal(Regression(degree=3).fit([0, 1] * 5, y[:10]))
    assert "“x²” can be worked out from “x”" in reason.sentence and reason.remedies[0].changes == {"degree": 1}


def test_no_degrees_of_freedom():
    reason = refusal(Regression(degree=5).fit(X4, Y4))
    assert reason.kind == "freedom" and reason.remedies[0].changes == {"degree": 2}
    assert refusal(Regression().fit([1, 2], [3, 5])).kind == refusal(Regression().fit([1], [3])).kind == "freedom"


@pytest.mark.parametrize("solver", ["lbfgs", "newton", "sgd"])
def test_separable_classes(solver):
    learner, (X, y) = FREE.changed(solver=solver), mixed()
    assert "every training row right" in refusal(learner.fit(X, X.a > X.a.median())).sentence
    assert "in part" in refusal(learner.fit([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1])).sentence
    assert "“kind = owl” are all of one class" in refusal(learner.fit(X, (y > 0) | (X.kind == "owl"))).sentence


def test_one_overlapping_pair_is_enough():
    x, y = np.arange(200.0), np.r_[np.zeros(99), 1, 0, np.ones(99)]
    expected = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-12)
    assert_allclose(FREE.changed(solver="newton", tol=1e-10).fit(x, y).summary().standard_errors, expected.bse, 1e-5)


def test_three_classes_and_too_many_terms():
    assert refusal(FREE.fit(range(9), [0, 1, 2] * 3)).kind == "classes"
    assert refusal(Regression().fit(*sample(0, 5, 600))).kind == "size"


@pytest.mark.parametrize("y", [[0.3, 0.5, 0.7, 0.9], [0.1] * 4])
def test_a_perfect_fit_has_nothing_to_test(y):
    summary = Regression().fit(X4, y).summary()
    assert not summary.standard_errors.any() and np.isnan(summary.p_values).all() and "perfect" in str(summary)
    check_working(explain_least_squares(Regression().fit(X4, y).inference()))


@pytest.mark.parametrize(("scale", "shift"), [(1e-80, 0), (1e80, 0), (1, 1e9)])
def test_units_do_not_matter(scale, shift):
    summary = Regression().fit(np.array(X4) * scale + shift, Y4).summary()
    assert_allclose([summary.standard_errors[1] * scale, summary.p_values[1]], [0.18**0.5, 0.2])


@pytest.mark.parametrize("learner", [Regression(), FREE])
def test_saved_models_do_not_hold_the_rows(learner):
    def fitted(rows):
        X, y = sample(0, rows)
        return learner.fit(X, y if isinstance(learner, Regression) else y > 0)

    small, large = fitted(50), fitted(5000)
    for saved in (lambda model: model, StoredModel.of):
        assert len(pickle.dumps(saved(large))) < len(pickle.dumps(saved(small))) + 50
    assert str(copy.deepcopy(pickle.loads(pickle.dumps(large))).summary()) == str(large.summary())


def test_a_pickled_model_keeps_its_reason():
    assert refusal(pickle.loads(pickle.dumps(Regression(alpha=1).fit(X4, Y4)))).kind == "penalty"


def test_later_changes_to_the_arrays_do_not_reach_the_table():
    X, y = sample(0)
    model, expected = Regression().fit(X, y), str(Regression().fit(X, y).summary())
    X[:], y[:] = 0, 0
    model.summary().coefficients[:] = 0
    assert str(model.summary()) == expected


def test_fitting_does_not_load_scipy():
    code = (
        "import sys, engine; engine.Regression().fit([1, 2, 3], [1, 3, 2]); assert 'scipy.special' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])


def test_the_script_says_that_it_has_no_table():
    assert "no counterpart" in sklearn_script(Regression(), X4, Y4)
    assert "no counterpart" in sklearn_script(FREE, X4, [0, 1, 0, 1])
    assert "no counterpart" not in sklearn_script(Regression(alpha=1), X4, Y4)


def test_the_worked_example_by_hand():
    text = explain_least_squares(Regression().fit(X4, Y4).inference()).working().text()
    assert "s = √(SSE / df) = √(1.8 / 2) = 0.9487" in text and "s / √S_xx = 0.9487 / √(5) = 0.4243" in text


@pytest.mark.parametrize("seed", range(4))
def test_a_calculator_bears_out_the_workings(seed):
    (X, y), (table, target) = sample(seed, 25, 1), mixed(seed)
    wide = sample(seed, 90, 8)
    for learner, data in [
        *((Regression(degree=degree), (X, y)) for degree in (0, 1, 3)),
        (Regression(degree=2), (X + 2000, y)),
        (Regression(), (table, target)),
        (Regression(), wide),
    ]:
        assert check_working(explain_least_squares(learner.fit(*data).inference(), Mark("coefficient", seed))) > 20
    for data in [(X, y > 0), (table, target > 0), (wide[0], wide[1] > 0)]:
        assert check_working(explain_logistic(FREE.fit(*data).inference(), Mark("coefficient", seed))) > 20


def test_the_logistic_working_checks_its_inverse():
    working = explain_logistic(FREE.fit(range(6), [0, 0, 1, 0, 1, 1]).inference()).working()
    assert "row 1 of A times column 1 of C" in working.text()


def test_gaps_that_separate_the_classes_can_be_filled():
    X, y = mixed()
    X.loc[np.flatnonzero(y > 0)[:2], "kind"] = None
    assert "Fill in the missing labels" in refusal(FREE.fit(X, y > 0)).sentence
    assert "Gaps in “kind”" in str(FREE.fit(X, y > 0, fill_labels=True).summary())


def test_counts_of_words_are_terms():
    random = np.random.default_rng(0)
    words = ["red", "green", "blue", "pink", "gold", "grey"]
    sentences = [" ".join(random.choice(words, random.integers(5, 12))) for _ in range(80)]
    y = random.normal(size=80)
    summary = Regression().fit({"text": sentences}, y).summary()
    counts = [[next(each.count(w) for w in words if w in name) for name in summary.names[1:]] for each in sentences]
    agree(summary, sm.OLS(y, sm.add_constant(counts)).fit())
