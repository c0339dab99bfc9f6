"""The chosen score has one value: above the chart, in Judge's table and in its working."""

from dataclasses import replace

import pytest
from sklearn.metrics import precision_score

from engine import KNN
from engine.explain.working import formulas_in
from engine.pictures.judging import score_table
from engine.pictures.score_working import explain_scores
from engine.playback.frames import Probe
from tests.calculator import check_working
from tests.engine.evaluation.test_scoring import table
from tests.engine.playing import play


@pytest.mark.parametrize("sizes", [(40, 3), (30, 30, 3)])
@pytest.mark.parametrize("chosen", ["precision", "recall", "accuracy"])
def test_precision_with_a_class_that_is_never_predicted(sizes, chosen):
    dataset = replace(table(*sizes), scoring=chosen)
    picture = play(KNN(n_neighbors=25), dataset, probes=(Probe(score_table, (False,)), Probe(explain_scores))).picture
    side, explanation = picture.assessment.train, picture.answer(explain_scores)
    assert len(sizes) - 1 not in side.predictions.predicted
    actual, predicted = side.predictions.actual, side.predictions.predicted
    expected = precision_score(actual, predicted, average="binary" if len(sizes) == 2 else "macro", zero_division=0)
    shown = picture.answer(score_table).columns[0].model
    assert shown["precision"].value == pytest.approx(expected) and shown[chosen].value == side.score
    check_working(explanation)
    worked = [each for each in formulas_in(explanation.working().sections[1].blocks, 0) if "precision" in each.name]
    assert worked[-1].result == shown["precision"].value and "counts as 0" in str(explanation.working())
