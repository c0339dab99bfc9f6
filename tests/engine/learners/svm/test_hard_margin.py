import math

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from engine import SVM
from engine.core import roles
from engine.data.presets import preset_dataset
from engine.errors import InputError
from tests.engine.playing import play

HARD = SVM(kernel="linear", C=math.inf).by_hand()
GATE = [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_li_hang_example_7_2():
    *_, step = SVM(kernel="linear", C=math.inf, standardize=False).steps([(3, 3), (4, 3), (1, 1)], [1, 1, -1])
    row = dict(zip(roles.table_columns(step.run), roles.table_row(step.run, step.before, step.state), strict=True))
    assert [row[name] for name in ("α₁", "α₂", "α₃", "w₁", "w₂", "b")] == [0.25, 0, 0.25, 0.5, 0.5, -2]
    model = step.model
    assert (model.support.tolist(), model.multipliers.tolist(), step.loss) == ([0, 2], [0.25, 0.25], 0.25)
    assert model.margin_width == pytest.approx(8**0.5) and "2 / √(0.5) = 2.828" in str(step.working())


def test_xor_with_a_quadratic_kernel_has_multipliers_of_an_eighth():
    learner = HARD.changed(kernel="poly", degree=2, gamma=1, coef0=1)
    model = learner.fit([(-1, -1), (-1, 1), (1, -1), (1, 1)], [-1, 1, 1, -1])
    assert model.multipliers == pytest.approx([1 / 8] * 4, abs=1e-6)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("seed", range(12))
def test_it_is_refused_just_where_linear_programming_finds_no_boundary(seed, degree):
    generator = np.random.default_rng(seed)
    count = [5, 8, 11, 260][seed % 4]
    X = generator.normal(size=(count, 2))
    y = np.where(X[:, 0] + generator.normal(size=count) * (seed % 3) > np.median(X[:, 0]), 1, -1)
    y[:2] = (1, -1) if seed % 3 else y[:2]
    X[:, 0] += 0.1 * y
    features = PolynomialFeatures(degree).fit_transform(X)
    exists = linprog(np.zeros(features.shape[1]), -y[:, None] * features, -np.ones(count), bounds=(None, None)).success
    kernel = {"kernel": "linear"} if degree == 1 else {"kernel": "poly", "degree": 2, "coef0": 1.0, "gamma": 1.0}
    if not exists:
        with pytest.raises(InputError, match="no hard margin"):
            HARD.changed(**kernel).steps(X, y)
        return
    scores = HARD.changed(**kernel).fit(X, y).decision_function(X)
    assert (y * scores).min() == pytest.approx(1, abs=1e-5)
    np.testing.assert_allclose(scores, SVC(C=1e10, tol=1e-6, **kernel).fit(X, y).decision_function(X), 2e-2, 2e-2)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_one_place_in_two_classes_is_named(kernel):
    with pytest.raises(InputError, match="points 2 and 4 have the same inputs"):
        HARD.changed(kernel=kernel).fit([1, 0.0, 2, -0.0], list("ABAA"))


def test_other_refusals_name_their_cause():
    with pytest.raises(InputError, match="no flat boundary parts class B from class C"):
        HARD.fit([*GATE, (9, 9)], list("BCCBA"))
    with pytest.raises(InputError, match="raise γ"):
        HARD.changed(kernel="rbf", gamma=0.01).fit(np.arange(60) / 60, np.arange(60) % 2)
    with pytest.raises(InputError, match="constant c of 0 or more"):
        HARD.changed(kernel="poly", coef0=-1).fit(GATE, [0, 1, 1, 0])
    assert "no hard margin" in play(HARD, preset_dataset("circles")).refusal


def test_a_hard_tube_is_the_flattest_that_holds_every_point():
    learner = HARD.changed(task="regression", epsilon=0.5)
    assert learner.fit([0, 1, 2], [0, 1, 2]).weights == pytest.approx([0.5])
    assert learner.changed(epsilon=0).fit([0, 1, 2], [1, 3, 5]).weights == pytest.approx([2])
    with pytest.raises(InputError, match=r"within ε = 0\.5"):
        learner.fit([0, 1, 2], [0, 2.1, 1.9])


@pytest.mark.parametrize("text", ["∞", "inf", "hard margin", " Hard  Margin "])
def test_it_can_be_typed(text):
    setting = next(each for each in SVM.settings() if each.name == "C")
    assert setting.read(text) == setting.read(setting.kind.write(math.inf)) == math.inf
    assert math.inf not in setting.values_to_try()
