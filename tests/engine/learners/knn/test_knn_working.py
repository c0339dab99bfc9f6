import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine import KNN
from engine.explain.working import formulas_in
from tests.calculator import check_working
from tests.engine.learners.references import clusters

# James, Witten, Hastie and Tibshirani, chapter 2, exercise 7.
POINTS = [(0, 3, 0), (2, 0, 0), (0, 1, 3), (0, 1, 2), (-1, 0, 1), (1, 1, 1)]
COLOURS = ["red", "red", "red", "green", "green", "red"]


def formulas(explanation, rows=50):
    return [each for section in explanation.working().sections for each in formulas_in(section.blocks, rows)]


@pytest.mark.parametrize(("k", "answer"), [(1, "green"), (3, "red")])
def test_james_and_others_six_distances(k, answer):
    explanation = KNN(n_neighbors=k).by_hand().fit(POINTS, COLOURS).explain((0, 0, 0))
    shown = [each.tokens[-2].text for each in formulas(explanation) if each.name.startswith("d(point")]
    assert shown == ["3", "2", "3.162", "2.236", "1.414", "1.732"]
    assert f"Class {answer} has the largest share" in str(explanation.working())


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("settings", [{}, {"weights": "distance"}, {"task": "regression", "weights": "distance"}])
@pytest.mark.parametrize(("rows", "width", "k"), [(6, 1, 6), (7, 2, 6), (60, 9, 14)])
def test_every_working_can_be_redone_and_holds_the_short_card(metric, settings, rows, width, k):
    X, y = clusters(3, width, rows)
    steps = list(KNN(n_neighbors=k, metric=metric, **settings).steps(X, y))
    for step in (*steps[:2], steps[-1]):
        for explanation in step.explain(), step.model.explain(X[0]), step.model.explain(X[0] + 0.3):
            assert check_working(explanation)
            whole = {str(each) for each in formulas(explanation)}
            assert {str(each) for each in explanation.formulas if each.name[0] != "z"} <= whole


def test_every_distance_is_there_but_only_those_in_view_are_worked():
    X, y = clusters(2, 2, rows=100_000)
    working = KNN(n_neighbors=40, standardize=False).fit(X, y).working((1, 1))
    (table,) = working.sections[1].blocks[-1].blocks()
    expected = cdist(X, [(1, 1)])[:, 0]
    assert table.count == len(X) and table.row(99_999).cells[-1].result == pytest.approx(expected[-1])
    nearest = working.sections[2].blocks[0]
    assert [nearest.row(j).cells[2].result for j in range(40)] == pytest.approx(np.sort(expected)[:40])


def test_both_kinds_of_tie_are_explained():
    text = str(KNN(n_neighbors=2).by_hand().fit([1, 3, -3], ["zebra", "ant", "bee"]).working([0]))
    assert "Point 3 is just as far as point 2" in text
    assert "ant and zebra are tied. The nearest of their points is point 1, so the answer is zebra." in text
