"""Files that earlier releases saved. If one of these fails, users' files break too: mend the code, not the file."""

import json

import numpy as np
import pytest

from engine.document.files import load
from engine.document.snapshot import snapshot_to_data
from engine.playback.stored import RestoredModel
from engine.storage.container import read_sections
from engine.storage.plain import pack, unpack
from tests.engine.document.keep import KEPT, facts, name_of
from tests.engine.document.samples import defaults, every_learner, frame_at

DEFAULTS = defaults()


def assert_within(old, new, path=""):
    """All of `old` is in `new`, which may have more keys, and more learners on a tab."""
    if isinstance(old, dict):
        for key in old.keys() - {"outline"}:
            assert_within(old[key], new[key], f"{path}/{key}")
    elif isinstance(old, list) and old and isinstance(old[0], dict):
        for i, each in enumerate(old):
            assert_within(each, new[i], f"{path}/{i}")
    else:
        assert new == old, path


@pytest.mark.parametrize("path", sorted(KEPT.glob("*/*.fitscope")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_kept_file_opens_whole(path):
    snapshot, expected = load(path, DEFAULTS).snapshot, json.loads(path.with_suffix(".json").read_text())
    assert facts(snapshot)["words"] == expected["words"]
    np.testing.assert_allclose(facts(snapshot)["numbers"], expected["numbers"], atol=1e-9)

    place = snapshot.places[snapshot.tab]
    picture = frame_at(place.job, place.playhead).picture
    assert picture.origin is place.job.origin
    revival = RestoredModel(place.model, picture.step.run, place.job.dataset)
    assert revival.notice is None
    np.testing.assert_allclose(revival.assessment.train.outputs[:8], expected["outputs"], rtol=1e-6, atol=1e-9)

    sections, shelved = read_sections(path)
    assert_within(pack(unpack(sections["work"], shelved)), snapshot_to_data(snapshot))


def test_every_learner_has_a_kept_file():
    names = {path.stem for path in KEPT.glob("*/*.fitscope")}
    missing = {name_of(learner.title, task) for _, learner, task in every_learner()} - names
    assert not missing, "Run python -m tests.engine.document.keep"
