import copy
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.data.editing import erase
from engine.document.snapshot import Snapshot, TabPlace
from engine.document.view_state import ViewState
from engine.document.workspace import Pin
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.lessons import files
from engine.lessons.capture import capture
from engine.lessons.checks import Condition, all_hold, strays
from engine.lessons.draft import LessonDraft
from engine.lessons.figures import FIGURES, FigureValue, Situation, measure
from engine.lessons.files import load_lesson, read_keys, save_draft
from engine.lessons.lesson import CONTROLS, read_lesson
from engine.lessons.points import same_points
from engine.lessons.prose import as_html
from engine.lessons.stage import StageReader
from engine.playback.frames import END, Position
from tests.engine.document.samples import continued, defaults, table

ROOT = Path(__file__).parents[3]
KEPT = Path(__file__).with_name("format-1.fitlesson")
HEAD = 'format = "fitscope lesson"\nversion = 1\ntitle = "T"\n'
PAGE = HEAD + '[[page]]\ntitle = "One"\nscene = { tab = "MLP" }\n[[page]]\ntitle = "Two"\n'
TASK = PAGE + 'scene = { tab = "MLP" }\ntask = "Go"\nshow = {}\n'


def situation(stage):
    return Situation.replayed(stage.snapshot.tab, stage.job, stage.place.playhead, stage.view)


def test_the_kept_file_of_format_1_still_opens_and_plays():
    first, typed, stored = load_lesson(KEPT, defaults()).pages
    assert first.stage.job.learner.hidden_layer_sizes == (1,) and first.stage.job.learner.batch_size is None
    assert first.question.answer == 1 and len(first.stage.job.dataset) == 200
    for stage, passes in ((first.stage, False), (first.task.solution, True)):
        assert all_hold(first.task.conditions, measure(first.figures, situation(stage))) == passes
    assert measure(["slope"], situation(typed.stage))["slope"].value == pytest.approx(0.5)
    assert stored.stage.job.dataset.source and stored.stage.place.playhead == Position(2)


def through_a_file(tmp_path, workspace, tab, task, view=None, screen=None, text=""):
    place = TabPlace(workspace.job(tab, task), Position(2))
    scene = capture(Snapshot(workspace, tab, task, {tab: place}, screen), view or ViewState())
    draft = LessonDraft().with_page(0, *scene).with_page(1, *scene).changed(0, text=text)
    save_draft(tmp_path / "a.fitlesson", draft)
    return load_lesson(tmp_path / "a.fitlesson", defaults())


def test_every_learner_comes_back_from_a_captured_scene(tmp_path):
    for tab, learners in defaults().learners.items():
        for learner in learners:
            for task in learner.tasks:
                workspace = defaults().with_learner(tab, learner.for_task(task))
                lesson = through_a_file(tmp_path, workspace, tab, task)
                job = lesson.pages[0].stage.job
                assert job.learner == workspace.job(tab, task).learner and not lesson.stored
                assert same_points(job.dataset, workspace.datasets[task])


def test_a_scene_that_splits_again_drops_the_stored_weights():
    workspace = continued(defaults(), "MLP", "classification")
    keys, stored = capture(Snapshot(workspace, "MLP", "classification"), ViewState())
    reader = StageReader(defaults(), stored)
    assert reader.read(keys).job.origin and not reader.read(keys | {"seed": 3}).job.origin


def test_tables_continued_runs_pins_and_odd_text_come_back(tmp_path):
    data = replace(table(), source="it's '''a\x7f\"\"\" \\ name")
    view = ViewState("judge", "cost", "roc", "steps", ("sse",), "why", True, (1.5, 2.0), Mark("weight", 3))
    text = 'Line one\n\n"""Quoted""" \\ and é'
    lesson = through_a_file(tmp_path, defaults().with_dataset(data), "MLP", data.task, view, text=text)
    page = lesson.pages[0]
    assert same_points(page.stage.job.dataset, data) and page.stage.job.dataset.source == data.source
    assert len(lesson.stored) == 1 and page.stage.view == view and page.text == text
    workspace = continued(defaults(), "MLP", "classification")
    origin = through_a_file(tmp_path, workspace, "MLP", "classification").pages[0].stage.job.origin
    assert np.array_equal(origin.start.parameters, workspace.origins["MLP", "classification"].start.parameters)
    pins = (Pin("SVM", defaults().learner("SVM").changed(C=7)),)
    stage = (
        through_a_file(tmp_path, replace(defaults(), pins=pins), "SVM", "regression", screen="Compare").pages[0].stage
    )
    assert stage.snapshot.workspace.pins == pins and stage.snapshot.screen == "Compare" and stage.place.playhead == END


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a Fitscope lesson"),
        ("a,b\n1,2\n", "not a Fitscope lesson"),
        (HEAD.replace("1", "3"), "newer Fitscope"),
        (HEAD + "[[page]\n", "line 4"),
        (HEAD, "page is missing"),
        (PAGE, "Page 2, “Two”.*scene/tab is missing"),
        (PAGE + 'scene = { tab = "MLP", prest = "xor" }', "Page 2.*Did you mean “preset”"),
        (PAGE + 'scene = { tab = "MLP", settings = { alpha = -1 } }', "Page 2.*alpha"),
        (PAGE + 'scene = { tab = "Perceptron", preset = "line" }', "cannot learn from regression"),
        (PAGE + 'scene = { tab = "MLP" }\ntext = "{step.__class__}"', "no figure called"),
        (PAGE + 'scene = { tab = "MLP" }\npoint_at = "quit"', "no control called"),
        (TASK + "check = \"__import__('os')\"", "not of the form"),
        (TASK + 'check = "test_r2 > 0.5"', "is for regression"),
        (TASK + 'check = "step > many"', "number with a number"),
        (TASK, "check must be given"),
    ],
)
def test_a_bad_file_gets_its_page_and_cause(tmp_path, text, cause):
    (path := tmp_path / "a.fitlesson").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_lesson(path, defaults())


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (HEAD + '[[page]]\ntitle = "A"\n' * 201, "201 pages.*limit is 200"),
        (TASK + f'check = "finished"\ntext = "{"a" * 5001}"', "Page 2.*5,001 characters.*limit is 5,000"),
        (PAGE.replace('"T"', f'"{"a" * 121}"'), "121 characters.*limit is 120"),
        (PAGE + 'scene = { tab = "MLP", preset = "moons", size = 10001 }', "10,001.*limits are 4 and 10,000"),
        (PAGE + 'scene = { tab = "MLP", preset = "moons", test_share = 0.95 }', "limits are 0 and 0.9"),
        (PAGE + f'scene = {{ tab = "MLP", points = {[[1, 2]] * 10_001} }}', "10,001 points.*limit is 10,000"),
        (PAGE + f'scene = {{ tab = "MLP", points = {[[1, 2, str(i)] for i in range(40)]} }}', "40 classes.*limit"),
        (PAGE + f'scene = {{ tab = "MLP" }}\nquestion = "?"\nanswer = 1\nchoices = {["a"] * 7}', "limit is 6"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_lesson_past_a_limit_is_told_the_limit(tmp_path, text, limit):
    (path := tmp_path / "a.fitlesson").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=limit) as refusal:
        load_lesson(path, defaults())
    assert "damaged" not in str(refusal.value)


def test_a_file_from_a_windows_editor_reads_and_a_huge_one_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "a.fitlesson").write_bytes(KEPT.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert len(load_lesson(path, defaults()).pages) == 3
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        load_lesson(path, defaults())


def test_a_mangled_lesson_opens_or_is_refused_in_words():
    generator, workspace = random.Random(0), defaults()
    sources = [read_keys(path) for path in (KEPT, *sorted((ROOT / "resources" / "lessons").iterdir()))]
    junk = [-1, 0, 2**70, 1e308, float("nan"), True, "", "none", "MLP", "{x}", [], [[]], [1, "a"], {}, {"tab": 3}]

    def places(tree):
        for key, value in list(tree.items() if isinstance(tree, dict) else enumerate(tree[:6])):
            yield tree, key
            if isinstance(value, dict | list):
                yield from places(value)

    refused = 0
    for _ in range(500):
        keys = copy.deepcopy(generator.choice(sources))
        parent, key = generator.choice(list(places(keys)))
        if generator.random() < 0.2:
            del parent[key]
        else:
            parent[key] = generator.choice(junk)
        try:
            read_lesson(keys, workspace)
        except InputError:
            refused += 1
    assert 250 < refused < 500


def test_conditions():
    job = defaults().job("MLP", "classification")
    for text, value, holds in [
        ("test_accuracy > 90%", 0.9, False),
        ("test_accuracy >= 90%", 0.9, True),
        ("test_accuracy < 0.5", None, False),
        ("weight_0 = 0.3", 0.1 + 0.2, True),
        ("solver = ADAM", "adam", True),
        ("solver != adam", "adam", False),
        ("not diverged", False, True),
    ]:
        assert Condition.read(text, job).holds(FigureValue(value, str(value))) == holds, text


def test_a_task_that_leaves_the_split_free_takes_any_split_but_not_other_points():
    task = load_lesson(ROOT / "resources" / "lessons" / "01-examples.fitlesson", defaults()).pages[4].task
    job = task.solution.job
    other = job.dataset.resplit(0.5, 0)
    assert strays(replace(job, dataset=other), job, task.free) == []
    changed = replace(job, dataset=erase(other, [0]), learner=job.learner.changed(degree=2))
    assert strays(changed, job, task.free) == ["the points", "Degree"]


def test_text_stays_text():
    html = as_html("<img src=x> **{tab}** {{a}}\n\n> 1 < 2", {"tab": FigureValue("", "<a>")})
    assert "<img" not in html and "&lt;a&gt;" in html and "{a}" in html and ">1 &lt; 2<" in html


def test_the_manual_has_the_whole_vocabulary_and_a_lesson_that_opens(tmp_path):
    manual = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
    names = [name for name in (*FIGURES, *CONTROLS) if not name.startswith(("test_", "fresh_"))]
    assert [name for name in names if f"`{name}`" not in manual] == []
    (path := tmp_path / "a.fitlesson").write_text(manual.split("```toml")[1].split("```")[0], encoding="utf-8")
    assert load_lesson(path, defaults()).pages[0].task
