"""Ways to the places that clicks at random seldom reach. Once there, the monkey roams.

An errand is a list of steps. Each is the name of a method of `Errands`, and then what it is given.
"""

from collections import Counter

from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QFileDialog, QLineEdit, QPlainTextEdit

from gui.shell.registry import VIEWS
from gui.widgets.questions import Question
from gui.widgets.segments import Segments
from tests.gui.monkey.hands import Key, name, showing

_PAGE = "pick Page; wait; roam 4 InsideCard"
_TOUR = f"tab; pick Method; key End; {_PAGE}; {_PAGE}; {_PAGE}; pick Chart; wait; roam 2 ProgressCard; roam 2 Canvas"
_JUDGE = f"key End; click Judge; {_PAGE}; {_PAGE}; {_PAGE}"
_ROWS = "menu View > Rows; wait; roam 10 LearnerCanvasCard"
_SAMPLE = "menu File > Open sample; wait"
_EXAMPLE = "menu File > Open worked example; wait"
_WORKING = "menu View > The whole working; wait"
_RARE = "menu File > Open table; file rare.csv; wait; click Open"
_SAVE = "wait; click Save; file; wait"
_NEXT = "wait; roam 2 LessonPanel; key PageDown"
_TO_THE_END = "; ".join(["click Skip; click Next; click Finish"] * 4)  # wherever the roaming has left the lesson
_PAGE_OF_OWN = "click Add this scene; pick Part of the page = Question; pick What the page asks for; roam 4 PageForm"

ERRANDS = {
    "presets": f"menu File > New; tab; pick Task; roam 3 DataPanel; {_TOUR}; {_TOUR}",
    "settings": f"tab; pick Method; roam 8 SettingsForm; key End; {_PAGE}; {_PAGE}",
    "samples": f"{_SAMPLE}; {_TOUR}; {_ROWS}",
    "pictures": f"menu File > Open sample > Digits; wait; {_TOUR}",
    "sentences": f"menu File > Open table; file sentences.csv; wait; click Open; tab Naive Bayes; {_PAGE}; {_TOUR}",
    "rare class": f"{_RARE}; tab; {_JUDGE}; {_ROWS}; roam 4 ThresholdBar; roam 3 NoticeCard",
    "judging": f"tab; {_JUDGE}",
    "importance": f"{_SAMPLE}; tab; key End; pick Page = Importance; wait; roam 5 InsideCard; wait; roam 3 InsideCard",
    "linear models": f"tab Regression, Logistic; roam 3 SettingsForm; key End; {_PAGE}; {_PAGE}; {_PAGE}; {_PAGE}",
    "cost": "tab Regression, Logistic, MLP; pick Page = Cost; wait; click Keep run; roam 12 InsideCard",
    "discriminants": f"tab Naive Bayes; pick Method; key End; {_PAGE}; {_PAGE}; {_WORKING}; roam 4 WorkingPage",
    "preview": "menu File > Open table; file; wait; roam 12 QDialog; click Open",
    "data tab": f"{_RARE}; tab Data; wait; roam 20 DataScreen; {_TOUR}",
    "predicting": "tab; key End; menu File > Predict new; click Add row; roam 12 PredictCard",
    "typed table": f"tab; menu File > Type a table; roam 16 ValuesCard; {_TOUR}",
    "weights": "tab MLP, Perceptron, Regression, Logistic; menu Edit > Edit weights; wait; roam 12 WeightsTable",
    "by hand": f"{_EXAMPLE}; roam 8 WorkingPage; menu Edit > Edit weights; wait; roam 6 WeightsTable; "
    "click Edit values; roam 8 ValuesCard; menu Edit > By hand",
    "practising": f"{_EXAMPLE}; click Practise; wait; roam 6 WorkingPage; click New problem; menu; wait; "
    "roam 14 WorkingPage",
    "comparing": "tab; click Pin to compare; tab Compare; click Pin all; wait; roam 20 CompareScreen",
    "experimenting": "tab Experiments; roam 2 SetUp; wait; wait; roam 12 ExperimentsScreen",
    "exporting": f"menu File > Export picture; pick Kind of export; pick Shape; roam 3 ExportKind; {_SAVE}",
    "printing": f"tab; key Right; menu File > Print the working; roam 3 ExportKind; {_SAVE}",
    "sheets": f"menu File > Sheets; pick Problem; click Choose a list; file class.csv; wait; pick Preview; {_SAVE}",
    "a lesson": f"tab Lessons; roam 1 LessonsScreen; {_NEXT}; {_NEXT}; {_NEXT}; roam 6 LessonPanel",
    "handing in": f"menu File > Open a lesson; file for students.fitlesson; {_NEXT}; {_NEXT}; {_NEXT}; "
    f"roam 5 WorkingPage; {_TO_THE_END}; type Name = Ann; file; roam 4 LessonPanel",
    "marking": "menu File > Mark hand-ins; click Lesson…; file assignment.fitlesson; click Hand-ins…; file hand-ins; "
    f"wait; row Marks; {_SAVE}; row Marks; click Open this work; {_NEXT}; {_NEXT}; {_NEXT}; click Marks; "
    "roam 4 MarksDialog",
    "writing": f"menu File > Write a lesson; {_PAGE_OF_OWN}; tab; roam 3 LearnerTab; {_PAGE_OF_OWN}; "
    "pick Part of the page = Task; click Record; roam 2 SettingsForm; click Keep this; pick It is done when; "
    "roam 12 LessonEditor; click Try it; wait; roam 4 LessonPanel",
    "editing": "tab Lessons; click Edit a lesson; file; wait; roam 20 LessonEditor; click Save for students; file",
    "enlarging": "tab; menu View > Fill the window; wait; roam 8 LearnerTab; menu View > Fill the window",
    "projecting": "menu View > Projector; tab; wait; roam 10 SettingsStrip; roam 6 LearnerTab; menu View > Projector",
}


class Errands:
    """A step that cannot be taken is passed over, as the roaming before it may have led anywhere."""

    def __init__(self, hands, wait):
        self._hands, self.wait = hands, wait
        self.tried, self.taken = Counter(), Counter()

    def any(self):
        return self.run(self._hands.fresh([*ERRANDS], lambda each: ("errand", each)))

    def run(self, errand):
        """Yields what each action did."""
        hands = self._hands
        for _ in range(4):
            if hands.face() is not hands.window:
                yield hands.press(Key.Key_Escape)
        for step in ERRANDS[errand].split("; "):
            verb, _, given = step.partition(" ")
            if isinstance(top := hands.face(), Question):
                yield hands.push(next(iter(top.buttons.values())))  # the one that goes on regardless
            if verb == "roam":
                count, region = given.split()
                yield from (hands.act(region) for _ in range(int(count)))
            elif verb == "wait":
                self.wait()
            else:
                self.tried[errand, step] += 1
                # In a file dialog a click could reach any file.
                if isinstance(hands.face(), QFileDialog) == (verb == "file") and (done := getattr(self, verb)(given)):
                    self.taken[errand, step] += 1
                    yield done

    def _named(self, start, *kinds):
        return next((each for each in showing(self._hands.top, *kinds) if name(each).startswith(start)), None)

    def menu(self, path):
        return self._hands.command(*filter(None, path.split(" > ")))

    def tab(self, titles):
        return self._hands.change_tab(titles.split(", ") if titles else [view.title for view in VIEWS])

    def key(self, key):
        if focused := self._hands.top.focusWidget():
            focused.clearFocus()
        return self._hands.press(Key[f"Key_{key}"])

    def click(self, text):
        button = self._named(text, QAbstractButton)
        return button and self._hands.push(button)

    def file(self, wanted):
        return self._hands.name_file(wanted)

    def type(self, given):
        title, text = given.split(" = ")
        field = self._named(title, QLineEdit, QPlainTextEdit)
        return field and self._hands.enter(field, text)

    def row(self, title):
        if table := self._named(title, QAbstractItemView):
            table.setFocus()
            for _ in range(self._hands.chance.randint(2, 3)):
                self._hands.press(Key.Key_Down)
        return table and f"choose a row of {title}"

    def pick(self, given):
        """The option after "=", or else one that has seldom been tried on this tab."""
        hands, (title, _, wanted) = self._hands, given.partition(" = ")
        if not (chooser := self._named(title, Segments, QComboBox)):
            return None
        if isinstance(chooser, Segments):
            texts = [each.text() for each in chooser.buttons.values()]
        else:
            texts = [chooser.itemText(at) for at in range(chooser.count())]
        options = [at for at, text in enumerate(texts) if text.startswith(wanted)]
        if (at := hands.fresh(options, lambda at: (hands.window.document.tab, title, texts[at]))) is None:
            return None
        return (
            hands.push([*chooser.buttons.values()][at]) if isinstance(chooser, Segments) else hands.select(chooser, at)
        )
