import engine
from gui.shell.registry import VIEWS
from gui.widgets.theme import RESOURCES


def test_every_learner_is_public_and_has_one_tab_in_the_registrys_order():
    assert [type(learner) for view in VIEWS for learner in view.learners] == list(engine.LEARNERS)
    assert {learner.__name__ for learner in engine.LEARNERS} <= set(engine.__all__)


def test_the_tabs_keep_the_names_that_saved_files_use():
    saved = ["Perceptron", "MLP", "Regression", "Logistic", "Tree", "Ensemble", "Naive Bayes", "SVM", "kNN"]
    assert [view.title for view in VIEWS if view.title in saved] == saved


def test_every_tab_has_its_reference_page():
    for view in VIEWS:
        assert (RESOURCES / "reference" / f"{view.title.lower().replace(' ', '-')}.html").is_file()
