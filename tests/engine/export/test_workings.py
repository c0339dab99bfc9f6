from dataclasses import replace

import numpy as np
import pytest

from engine import KNN, LogisticRegression, Perceptron, Regression
from engine.data.presets import default_recipe, generate, preset_dataset
from engine.errors import InputError
from engine.explain.lines import as_text
from engine.explain.working import formulas_in
from engine.export.workings import step_workings
from engine.pictures.judging import score_table
from engine.pictures.score_working import explain_scores
from engine.playback.frames import END, Job, Probe
from tests.calculator import check_working
from tests.engine.playing import play


def test_a_range_is_the_runs_own_steps():
    job = Job(Perceptron(max_iter=1), generate(replace(default_recipe("moons"), size=12)))
    whole = list(step_workings(job, 0, 50, 4, 50))
    assert len(whole) == 9 and whole[3].title.startswith("Step 3 (")
    assert [as_text(each.lines) for each in step_workings(job, 4, 6, 4, 50)] == [as_text(e.lines) for e in whole[4:7]]
    for first, last, cause in ((0, 100, "at most 100"), (9, 11, "ends at step 8"), (3, 2, "before the first")):
        with pytest.raises(InputError, match=cause):
            next(step_workings(job, first, last, 4, 50))


def many_classes(count):
    data = preset_dataset("moons")
    return replace(
        data,
        classes=tuple(f"c/{i}" for i in range(count)),
        target=data.target + 2 * (np.arange(len(data)) % (count // 2)),
    )


@pytest.mark.parametrize(
    ("learner", "data"),
    [
        (LogisticRegression(), preset_dataset("moons")),
        (Perceptron(max_iter=2), preset_dataset("moons")),
        (KNN(), many_classes(4)),
        (KNN(), many_classes(12)),
        (Regression(), preset_dataset("sine")),
    ],
)
def test_every_score_of_judge_is_worked_out(learner, data):
    picture = play(learner, data, END, probes=(Probe(explain_scores), Probe(score_table, (False,)))).picture
    explanation = picture.answer(explain_scores)
    assert check_working(explanation)
    for column in picture.answer(score_table).columns:
        sections = [each for each in explanation.working().sections if each.title.lower().startswith(column.title)]
        worked = {str(f).partition(" = ")[0]: f.result for each in sections for f in formulas_in(each.blocks, 1)}
        for name, score in column.model.items():
            assert worked.get(name) == pytest.approx(score.value), name
