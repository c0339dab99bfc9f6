import pytest
from sklearn.datasets import load_breast_cancer

from gui.learners.logistic.view import LogisticView


@pytest.mark.parametrize("C", [1.0, 100.0, 10_000.0])
def test_the_tabs_settings_finish_with_a_weak_penalty(C):
    assert LogisticView.learners[0].changed(C=C).fit(*load_breast_cancer(return_X_y=True)).status == "converged"
