"""Saving an edited lesson keeps what its author typed."""

import random
from dataclasses import replace

import pytest

from engine.document.snapshot import Snapshot
from engine.document.view_state import ViewState
from engine.lessons.capture import capture
from engine.lessons.draft import LessonDraft
from engine.lessons.files import load_draft, load_lesson, save_draft
from tests.engine.document.samples import defaults, table
from tests.engine.lessons.test_format import KEPT, ROOT

TYPED = '''# Week 3
format  = "fitscope lesson"
version = 2
title   = 'Rings'   # shown on the tile

[scene]  # shared
tab = "MLP"
preset = "circles"   # not moons
switches = "weights"
judge = "roc"

# ---- Part one ----

# about one
[[page]]
title = "One"   # short
text = """
[[page]] starts a page
# and this is no comment"""
[[page]]  # second
title = "Two"
scene = { settings = { alpha = 1e-2 } }  # gentle
# below two

# about three
[[page]]
  title = "Three"
  [page.scene]
  # tuned by eye
  noise = 0.30
  settings.alpha = 1  # strong

# about four
[[page]]
title = "Four"
scene.noise = 0.5  # dotted
scene.settings.alpha = 2
hint = "None"
'''


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.fitlesson").write_bytes(TYPED.encode())
    return path


def saved(path, draft):
    save_draft(path, draft)
    return path.read_bytes().decode()


def scene_of(workspace, tab="MLP"):
    return capture(Snapshot(workspace, tab, "classification"), ViewState())


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_unchanged_lesson_is_saved_byte_for_byte(path, ending):
    files = KEPT.with_name("format-2.fitlesson"), *(ROOT / "resources" / "lessons").iterdir()
    for text in (TYPED, *(file.read_text("utf-8") for file in files)):
        path.write_bytes(text.replace("\n", ending).encode())
        assert saved(path, load_draft(path)) == text.replace("\n", ending)


def test_only_the_changed_values_are_written_anew(path):
    draft = replace(load_draft(path).changed(0, title="First"), title="It's")
    assert saved(path, draft) == TYPED.replace('"One"', '"First"').replace("'Rings'", '"It\'s"')


def test_comments_move_and_go_with_their_page(path):
    text = saved(path, load_draft(path).moved(2, 0).without(3))
    marks = "# shared", "# about three", "# tuned by eye", "# about one", "# short", "# second", "# below two"
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places) and "about four" not in text


def test_a_new_scene_inherits_nothing_and_the_old_pages_lose_nothing(path):
    text = saved(path, load_draft(path).with_page(1, *scene_of(defaults())))
    views = [page.stage.view for page in load_lesson(path, defaults()).pages]
    assert views.pop(1) == ViewState() and set(views) == {ViewState("judge", judge_page="roc", switches=("weights",))}
    assert all(line[line.index("#") :] in text for line in TYPED.splitlines() if "#" in line)


def test_a_lesson_with_no_pages_yet_comes_back(path):
    for draft in (LessonDraft(), replace(load_draft(path), pages=())):
        save_draft(path, draft)
        assert load_draft(path) == draft


def test_any_edits_come_back_and_keep_the_comments(path):
    chance = random.Random(0)
    scenes = [scene_of(defaults()), scene_of(defaults(), "Tree")]
    scenes += [scene_of(defaults().with_dataset(table(rows=rows))) for rows in (20, 30)]
    for _ in range(12):
        path.write_bytes(TYPED.encode())
        for _ in range(4):
            draft = load_draft(path)
            for _ in range(2):
                i, j = (chance.randrange(len(draft.pages)) for _ in range(2))
                scene, stored = chance.choice(scenes)
                edits = [
                    draft.moved(i, j),
                    draft.with_page(i, scene, stored),
                    draft.changed(i, stored, scene=scene),
                    draft.changed(i, text='\nA "b"\n[[page]]\n\\', point_at="play"),
                    replace(draft, summary="Brief"),
                ]
                draft = chance.choice(edits)
            text, again = saved(path, draft), load_draft(path)
            assert again.stored == draft.keys().get("stored", {}) and again.summary == draft.summary
            for old, new in zip(draft.pages, again.pages, strict=True):
                assert new["scene"] | {"switches": old["scene"].get("switches")} == {"switches": None} | old["scene"]
                assert (old["title"], old.get("text")) == (new["title"], new.get("text"))
            for comment in ("Week 3", "shown on", "not moons", "Part one", "below two", "tuned by eye", "about four"):
                assert comment in text


def test_saving_a_lesson_of_version_1_changes_only_its_version_and_labels(path):
    text = KEPT.read_text("utf-8")
    path.write_bytes(text.encode())
    for old, new in (
        ("version = 1", "version = 2"),
        ('"SST"', '"sst"'),
        ('"Gains"', '"gains"'),
        ('"Scores"', '"scores"'),
    ):
        text = text.replace(old, new)
    assert saved(path, load_draft(path)) == text
