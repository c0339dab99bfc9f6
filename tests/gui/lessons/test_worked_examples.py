"""Each worked example shows its book's figures: from the gallery, and from a fresh window in at most 12 actions."""

from itertools import groupby

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.document.files import load
from engine.document.worked_examples import worked_examples
from engine.explain.expression import Mark
from engine.explain.lines import DetailsLine, as_text
from gui.files.actions import EXAMPLES
from scripts import make_examples as books
from tests.gui.tab.test_working_page import choose, follow

Key = Qt.Key
MOST_ACTIONS = 12
FIGURES = {
    "perceptron": ["0 + 1 · 1 · 3 = 3", "0 + 1 · 1 · 1 = 1"],
    "adaline": ["0.2621", "0.2787", "0.2439|0.24387"],
    "backpropagation-2-2-2": ["0.298371", "0.149781", "0.199561", "0.249751", "0.299502", "0.358916", "0.56137"],
    "backpropagation-3-2-1": ["0.3318", "0.4739", "−0.1312", "0.008725", "−0.2608", "0.2181", "−0.5079"],
    "id3": ["0.9403", "0.2467", "0.02922", "0.1518", "0.04813"],
    "naive-bayes": ["0.005291", "0.02057"],
    "multinomial": ["0.0003012", "0.0001355"],
    "bernoulli": ["0.005184", "0.02195"],
    "adaboost": ["= 0.3\n", "0.4236", "0.07143", "0.1667"],
    "svm": ["0 + 0.25 = 0.25", "= 0.5\n", "/ 2 = −2", "2.828"],
    "knn": ["3.162", "2.236", "1.414", "1.732", "Class red wins"],
    "least-squares": ["= 2.5", "= 3.5", "4 / 5 = 0.8", "2.5 = 1.5", "0.9487", "1.162", "0.4243", "0.1 = 0.2"],
    "lasso": ["/ 5 = 0.6", "ŷ = 2 + 0.6·x"],
    "lda": ["1.667", "= 5   the boundary"],
}
GALLERY = {example.path.stem: example for example in worked_examples(EXAMPLES)}


def check_figures(user, name):
    user.wait_until(lambda: user.tab.working and user.tab.working.shown and user.tab.player.at_rest)
    user.settle()
    text = as_text(user.tab.working.shown.lines) + "\n"
    assert user.tab.working.isVisible()
    assert [each for each in FIGURES[name] if not any(way in text for way in each.split("|"))] == [], text


def test_the_documents_are_those_that_the_script_makes(user):
    assert list(GALLERY) == [example.name for example in books.ALL] == list(FIGURES)
    for example in books.ALL:
        made, kept = books.snapshot_of(example), load(GALLERY[example.name].path, user.window.defaults).snapshot
        assert kept.workspace.learner(kept.tab, kept.task) == made.workspace.learner(made.tab, made.task)
        assert kept.views == made.views


def test_each_opens_in_one_click_on_its_figures(user):
    for place, (name, example) in enumerate(GALLERY.items()):
        user.window.document.go_to_screen("Lessons", user.window.document.task)
        QTest.mouseClick(user.window.screen_in_view.examples[place], Qt.MouseButton.LeftButton)
        user.wait_until(lambda title=example.title: user.dataset.source == title and not user.window.document.screen)
        check_figures(user, name)
        assert user.window.files.path is None and not user.window.document.modified


def opened(user, name):
    user.window.files.open_example(GALLERY[name])
    user.wait_until(lambda: user.dataset.source == GALLERY[name].title)
    user.settle()


def page_text(user):
    return as_text(user.tab.working.shown.lines) + "\n"


def test_the_other_figures_are_a_key_or_two_away(user):
    opened(user, "adaboost")
    for figures in (["0.2143", "0.6496", "0.04545", "0.1061"], ["0.1818", "0.752", "0.125", "0.1019", "0.06481"]):
        user.key(Key.Key_Right)
        assert [each for each in figures if f" {each}\n" not in page_text(user)] == []
    opened(user, "knn")
    user.key(Key.Key_Left, times=2)
    assert "Class green wins the vote of the nearest point" in page_text(user)
    opened(user, "id3")
    sheet = user.tab.working.sheet
    follow(user, sheet, next(line.title for line in sheet.lines if isinstance(line, DetailsLine)))
    assert [each for each in ("0.1564", "0.01877", "0.04885") if each not in page_text(user)] == []


def test_a_click_on_a_term_scrolls_to_its_working(user):
    opened(user, "least-squares")
    sheet, table = user.tab.working.sheet, user.tab.inside.page.table
    bar = sheet.area.verticalScrollBar()
    bar.setValue(bar.maximum())
    table.grab()
    user.click(table, next(spot for spot in table.hotspots if spot.mark == Mark("coefficient", 0)).rect.center())
    place = next(line.place for line in sheet.lines if as_text([line]).strip().startswith("w₀ ="))
    rect = next(rect for part, rect in sheet.parts() if part.place == place)
    assert sheet.visibleRegion().contains(sheet.to_widget(rect.center()).toPoint())


def test_steps_copies_the_books_table(user):
    user.window.files.open_example(GALLERY["perceptron"])
    user.wait_until(lambda: user.dataset.source)
    user.key(Key.Key_Escape)
    user.key(Key.Key_End)
    user.press("Steps")
    user.click(user.tab.progress.copy)
    titles, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    places = [titles.index(name) for name in ("w₁", "w₂", "b")]
    passed = [weights for weights, _ in groupby(tuple(int(row[place]) for place in places) for row in rows)]
    assert passed == [(3, 3, 1), (2, 2, 0), (1, 1, -1), (0, 0, -2), (3, 3, -1), (2, 2, -2), (1, 1, -3)]


def test_a_weight_of_an_example_is_typed_over_on_its_working_page(user):
    user.window.files.open_example(GALLERY["backpropagation-3-2-1"])
    user.wait_until(lambda: user.dataset.source)
    user.settle()
    diagram = user.tab.view.network.diagram
    diagram.grab()
    user.click(diagram, next(spot for spot in diagram.hotspots if spot.mark == Mark("weight", 1)).rect.center())
    assert user.enter("1/4").step.index == 1
    assert "1 · 0.25 + 0 · 0.1 + 1 · 0.2 + 0.2 = 0.65" in as_text(user.tab.working.shown.lines)


class Student:
    """Counts clicks, key chords and typed values. A control must be in sight at 1366 by 768, without scrolling."""

    def __init__(self, user):
        self.user, self.actions = user, 0
        user.window.resize(1366, 768)
        user.settle()

    def tab(self, title):
        self.actions += 1
        self.user.open_tab(title)

    def key(self, *keys):
        self.actions += len(keys)
        for key in keys:
            self.user.key(key)

    def press(self, text):
        self.actions += 1
        self.user.press(text)

    def paste(self, text):
        self.actions += 1
        self.user.paste(text)

    def paste_table(self, text, *answers):
        user = self.user
        self.paste(text.replace(",", "\t"))
        preview = user.window.tables.preview
        user.wait_until(lambda: preview.draft)
        for answer in answers:
            self.actions += 1
            answer(user, preview)
            user.wait_until(lambda: not user.window.tables.client.busy)
        self.actions += 1
        QTest.keyClick(preview, Key.Key_Return)
        user.window.activateWindow()
        user.wait_until(lambda: user.dataset.source and user.window.isActiveWindow())
        user.settle()

    def choose(self, menu, text):
        """One click opens the list, and one picks from it."""
        self.actions += 2
        assert menu.visibleRegion().boundingRect() == menu.rect()
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton)
        view = menu.view()
        place = view.visualRect(menu.model().index(menu.findText(text), 0)).center()
        self.user.qtbot.wait(round(1.5 * QApplication.doubleClickInterval()))  # Qt ignores a click that comes sooner
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.user.window.activateWindow()
        self.user.settle()
        assert menu.currentText() == text

    def pick(self, name, text):
        self.choose(self.user.tab.form.rows[name].editor, text)

    def type(self, name, text):
        """A double click selects the old value, and the new one is typed over it."""
        self.actions += 2
        editor = self.user.tab.form.rows[name].editor
        assert editor.visibleRegion().boundingRect() == editor.rect()
        self.user.type(editor.field, text)

    def digits(self, count):
        self.press("Digits 4")
        self.actions += 1
        choose(self.user, f"{count} digits")

    def paste_weights(self, *layers):
        self.press("Edit weights")
        self.paste("\n".join("\t".join(map(str, row)) for layer in layers for row in layer))

    def predict(self, table, row):
        self.press("Predict")
        self.paste("\t".join(table.splitlines()[0].split(",")[:-1]) + "\n" + row.replace(",", "\t"))
        self.user.wait_until(lambda: self.user.window.document.workspace.examples)


def perceptron(student):
    student.paste_table(books.THREE_POINTS)
    student.pick("rule", "Sign (±1)")
    student.type("learning_rate", "1")
    student.key(Key.Key_Right)


def adaline(student):
    student.paste_table(books.BIPOLAR_OR)
    student.pick("rule", "Delta (Adaline)")
    student.type("learning_rate", "0.1")
    student.paste_weights([[0.1, 0.1, 0.1]])
    student.press("Epoch")
    student.key(Key.Key_Right)


def backpropagation_2_2_2(student):
    student.tab("MLP")
    student.paste_table(books.MAZUR)
    student.pick("output_activation", "logistic")
    student.paste_weights(*books.MAZUR_WEIGHTS)
    student.key(Key.Key_Right)


def backpropagation_3_2_1(student):
    student.tab("MLP")
    student.paste_table(books.HAN)
    student.pick("output_activation", "logistic")
    student.type("learning_rate", "0.9")
    student.paste_weights(*books.HAN_WEIGHTS)
    student.key(Key.Key_Right)


def id3(student):
    student.tab("Tree")
    student.paste_table(books.TENNIS)
    student.pick("criterion", "Entropy")
    student.pick("splits", "One a label")
    student.key(Key.Key_Home, Key.Key_Right)


def naive_bayes(student):
    student.tab("Naive Bayes")
    student.paste_table(books.TENNIS)
    student.predict(books.TENNIS, "sunny,cool,high,strong")


def multinomial(student, distribution="Multinomial"):
    student.tab("Naive Bayes")
    student.paste_table(books.WORDS)
    student.pick("distribution", distribution)
    student.predict(books.WORDS, "3,0,0,0,1,1")


def bernoulli(student):
    multinomial(student, "Bernoulli")


def adaboost(student):
    student.tab("Ensemble")
    student.paste_table(books.TEN_POINTS)
    student.choose(student.user.tab.form.method, "AdaBoost")
    student.pick("algorithm", "Discrete (½ ln)")
    student.key(Key.Key_Home, Key.Key_Right)


def svm(student):
    student.tab("SVM")
    student.paste_table(books.THREE_POINTS)
    student.pick("kernel", "Linear")
    student.type("C", "hard")
    student.key(Key.Key_End)


def knn(student):
    student.tab("kNN")
    student.paste_table(books.SIX_POINTS)
    student.type("n_neighbors", "3")
    student.predict(books.SIX_POINTS, "0,0,0")


def least_squares(student):
    student.paste_table(books.FOUR_POINTS)
    student.pick("solver", "Exact")
    student.key(Key.Key_End)
    student.press("Terms")


def lasso(student):
    student.paste_table(books.FOUR_POINTS)
    student.pick("solver", "Exact")
    student.type("alpha", "1")
    student.press("More settings")
    student.type("l1_ratio", "1")
    student.key(Key.Key_End)


def lda(student):
    student.tab("Naive Bayes")
    student.paste_table(books.TWO_GROUPS)
    student.choose(student.user.tab.form.method, "LDA")
    student.key(Key.Key_End)


@pytest.mark.parametrize("name", GALLERY)
def test_each_takes_few_actions_from_a_fresh_window(user, name):
    student = Student(user)
    globals()[name.replace("-", "_")](student)
    student.press("The whole working ›")
    if name == "backpropagation-2-2-2":
        student.digits(6)
    check_figures(user, name)
    print(f"{name}: {student.actions} actions")
    assert student.actions <= MOST_ACTIONS
