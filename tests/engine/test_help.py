"""`help` describes every public name, and lists a learner's settings from their declarations."""

import inspect
import pydoc

import pytest

import engine
from engine.core.learner import Learner

PUBLIC = [getattr(engine, name) for name in engine.__all__]
LEARNERS = [each for each in PUBLIC if inspect.isclass(each) and issubclass(each, Learner)]


def opens_with_a_sentence(thing):
    """A dataclass with no docstring of its own gets its signature as one, which does not count."""
    opening = (inspect.getdoc(thing) or "").partition("\n\n")[0]
    return opening.endswith(".") and len(opening.split()) > 3


@pytest.mark.parametrize("name", engine.__all__)
def test_every_public_name_says_what_it_is(name):
    assert opens_with_a_sentence(getattr(engine, name))


@pytest.mark.parametrize("kind", LEARNERS)
def test_help_lists_every_setting_with_its_default_values_and_help(kind):
    text = " ".join(pydoc.plain(pydoc.render_doc(kind)).replace("\n |", " ").split())
    for setting in kind.settings():
        assert f"{setting.name} = {getattr(kind(), setting.name)!r} {setting.label}. {setting.help}" in text
        assert setting.kind.expected() in text


@pytest.mark.parametrize("kind", LEARNERS)
def test_the_documented_members_have_docstrings(kind):
    step = next(kind().steps([[i, i % 3] for i in range(12)], [i % 2 for i in range(12)]))
    members = {
        kind: "fit steps changed",
        type(step): "index epoch model loss explain phases",
        type(step.model): "predict predict_grid explain classes",
    }
    if hasattr(step.model, "predict_proba"):
        members[type(step.model)] += " predict_proba"
    for owner, names in members.items():
        for name in names.split():
            assert opens_with_a_sentence(getattr(owner, name)), f"{owner.__name__}.{name}"


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_learner_names_main_settings_that_it_has(kind):
    assert kind.main_settings
    assert set(kind.main_settings) <= {setting.name for setting in kind.settings()}
