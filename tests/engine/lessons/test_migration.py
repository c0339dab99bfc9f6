"""Version 1 of a lesson named views by their labels, and version 2 names them by ids."""

from pathlib import Path

import pytest

from engine.document.view_state import ViewState
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.lessons.files import load_draft, load_lesson, read_keys, save_draft
from tests.engine.document.samples import defaults

HERE = Path(__file__).parent
LABELS = {
    "version = 2": "version = 1",
    "squares": "Squares",
    "as_Squares": "as squares",
    "ssr": "SSR",
    "sst": "SST",
    "low_degrees": "Degrees 1–3",
    "loss": "Loss",
    "weights": "Weights",
    '"why"': '"Why?"',
    "alpha": "Say",
    "roc": "ROC",
}


def views(path):
    return [page.stage.view for page in load_lesson(path, defaults()).pages]


def test_the_kept_files_keep_their_views():
    assert views(HERE / "format-1.fitlesson") == [
        ViewState(),
        ViewState(switches=("sst",)),
        ViewState("judge", "gains", "scores"),
    ]
    assert views(HERE / "format-2.fitlesson") == [
        ViewState("inside", "squares", None, "weights", ("sst", "low_degrees"), "why", True, (1, 2), Mark("weight", 1)),
        ViewState("judge", "alpha", "roc"),
    ]


def test_labels_become_ids_in_scenes_answers_and_checks_and_saving_keeps_the_layout(tmp_path):
    new = old = (HERE / "format-2.fitlesson").read_text("utf-8")
    for name, label in LABELS.items():
        old = old.replace(name, label)
    (path := tmp_path / "old.fitlesson").write_text(old, "utf-8", newline="")
    assert read_keys(path) == read_keys(HERE / "format-2.fitlesson")
    conditions = load_lesson(path, defaults()).pages[0].task.conditions
    assert list(map(str, conditions)) == ["Switched on: SSR", "View: Squares", "Chart: not Loss"]
    save_draft(path, load_draft(path))
    assert path.read_text("utf-8") == new


def test_naive_bayes_keeps_its_old_meaning_whichever_settings_a_page_lists(tmp_path):
    scenes = "", "settings = { alpha = 0 }", 'tab = "MLP", settings = { alpha = 0 }'
    pages = "".join(f'[[page]]\ntitle = "A"\ntext = "B"\nscene = {{ {scene} }}\n' for scene in scenes)
    found = {}
    for version in (1, 2):
        head = f'format = "fitscope lesson"\nversion = {version}\ntitle = "A"\nscene = {{ tab = "Naive Bayes" }}\n'
        (path := tmp_path / "a.fitlesson").write_text(head + pages)
        learners = [page.stage.job.learner for page in load_lesson(path, defaults()).pages]
        found[version] = [(each.alpha, getattr(each, "count_binary", None)) for each in learners]
    assert found == {1: [(1, False), (1e-10, False), (0, None)], 2: [(1, True), (0, True), (0, None)]}


@pytest.mark.parametrize(
    ("base", "scene", "expected"),
    [
        ('tab = "Logistic"', "", (100, 1e-4)),
        ('tab = "MLP"', 'tab = "Logistic", settings = { tol = 0.5 }', (100, 0.5)),
        ('tab = "Logistic", settings = { max_iter = 7 }', 'tab = "Logistic", settings = { C = 2 }', (7, 1e-4)),
    ],
)
def test_logistic_regression_stops_where_it_did(tmp_path, base, scene, expected):
    head = f'format = "fitscope lesson"\nversion = 1\ntitle = "A"\nscene = {{ {base} }}\n'
    (path := tmp_path / "a.fitlesson").write_text(f'{head}[[page]]\ntitle = "A"\ntext = "B"\nscene = {{ {scene} }}\n')
    learner = load_lesson(path, defaults()).pages[0].stage.job.learner
    assert (learner.max_iter, learner.tol) == expected


@pytest.mark.parametrize(
    "rest", ["page = 3", "page = [3]", 'page = [{ title = "A", scene = { tab = "MLP", view = 3 } }]']
)
def test_a_damaged_file_of_version_1_is_refused_in_words(tmp_path, rest):
    (path := tmp_path / "a.fitlesson").write_text(f'format = "fitscope lesson"\nversion = 1\ntitle = "A"\n{rest}')
    with pytest.raises(InputError, match="must be"):
        load_lesson(path, defaults())
