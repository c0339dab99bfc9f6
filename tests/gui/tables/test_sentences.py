"""Tables of sentences, and treated columns, in the window."""

import numpy as np
import pytest

from engine.data.column_edits import with_logarithm
from engine.data.slices import COMPONENTS, axis_choices, with_axis
from engine.data.table_editing import new_table, with_cells
from engine.document.files import Contents, load, save
from tests.gui.tables.test_tables import accept, paste, type_cell

MAIL = "text,class\nwin cash now,spam\nwin a free prize,spam\nlunch at noon,ham\nnotes for the meeting,ham\n"
CLASSIFIERS = ("Perceptron", "MLP", "Logistic", "Tree", "Ensemble", "Naive Bayes", "SVM", "kNN")


def reviews(target):
    random, words = np.random.default_rng(0), ["good", "bad", "film", "plot", "very", "dull", "fine"]
    lines = [f"{' '.join(random.choice(words, 5))},{i % 9},{random.normal():.2f},{target(i)}" for i in range(40)]
    return "\n".join(["review,length,tone,y", *lines])


def test_a_spam_filter_from_pasted_sentences(user, tmp_path):
    paste(user, MAIL)
    accept(user)
    assert user.window.document.tab == "Naive Bayes"
    user.click(user.tab.data.predict)
    card = user.tab.predictions
    type_cell(user, card.table, 0, 1, "Win a prize, friend!")
    assert card.model.index(0, 0).data().startswith("spam") and card.model.index(0, 1).data() == "Win a prize, friend!"
    assert "count(prize) = 1" in user.words
    save(tmp_path / "mail.fitscope", Contents(user.window.snapshot()))
    saved = load(tmp_path / "mail.fitscope", user.window.defaults).snapshot.workspace
    assert saved.datasets["classification"].inputs.sentences == (0,)
    assert "Win a prize, friend!" in saved.examples["classification"].inputs.levels[0]


def test_sentences_typed_into_an_empty_table_are_counted(user):
    document, table = user.window.document, new_table(user.dataset)
    user.open_tab("Naive Bayes")
    for row, line in enumerate([["win cash now", "1", "A"], ["see you at noon", "2", "B"], ["win it now", "1", "A"]]):
        table = with_cells(table, row, 0, [line])
        document.edit("Type", document.workspace.with_edited_table(table))
        user.settle()
    assert "noon" in user.picture.step.model.schema.preparation.names and user.tab.context.job.learner.alpha == 1


@pytest.mark.parametrize(
    ("target", "tabs"), [(lambda i: "ab"[i % 2], CLASSIFIERS), (lambda i: i / 7, ("Regression", "MLP", "Tree", "kNN"))]
)
def test_every_tab_draws_sentences_beside_a_logarithm(user, target, tabs):
    paste(user, reviews(target))
    accept(user)
    document, dataset = user.window.document, with_logarithm(user.dataset, "length", True)
    assert list(axis_choices(dataset)[0]) == [COMPONENTS, 1, 2]
    for choice in (COMPONENTS, 1):
        document.edit("Axis", document.workspace.with_dataset(with_axis(dataset, 0, choice), same_split=False))
        for tab in tabs:
            user.open_tab(tab)
            assert user.picture.step.model.schema.preparation.names[:3] == ("ln(length + 1)", "tone", "bad")
