"""The finished models' scores and fit times, the best cross-validation score first."""

import math

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from engine.comparison.comparison import PinState
from engine.comparison.pinning import description
from engine.comparison.ranking import beats_baseline, ranking, too_close_to_call
from engine.evaluation.assessment import ScoredRows
from engine.evaluation.predictions import baseline_in_words
from engine.evaluation.scoring import scoring_of
from engine.evaluation.validation import FOLDS, CrossValidation
from engine.explain.expression import Mark
from engine.explain.notation import figure, upper_first
from gui.compare.context import CompareContext, pin_icon
from gui.compare.playhead import ComparePlayhead
from gui.drawing.strokes import LEFT, RIGHT
from gui.tab.judging.score_menu import ScoreMenu
from gui.tab.judging.validator import Validator
from gui.tab.panels.settings_form import SettingRow
from gui.widgets.basics import STRETCH, Caption, Card, column, configured, label, row, tooltip
from gui.widgets.sheet import ENTER_KEYS
from gui.widgets.theme import font, magnification, theme

TextAndTip = tuple[str, str]

_COLUMNS = (
    ("Model", 0, "Double-click a model to open it in its tab."),
    ("Cross-validation", 122, "The folds' mean ± their standard deviation. Only training rows are used."),
    ("Training", 66, "The finished model's score on the rows that it learned from."),
    ("Test", 62, "Its score on the held-out rows. Choose by this and they are no longer a fair test."),
    ("Fit time", 66, "Processor time for one fit on all training rows, as measured just now."),
)
_ROW = 19  # pixels


def duration(seconds: float) -> str:
    return f"{figure(seconds, 3)} s" if seconds >= 1 else f"{figure(seconds * 1000, 2)} ms"


class RankingTable(QTableWidget):
    resized = Signal()

    def __init__(self, context: CompareContext) -> None:
        super().__init__(0, len(_COLUMNS))
        self._context = context
        self.order: list[int] = []  # each row's pin
        configured(self, accessibleName="Scores", showGrid=False, mouseTracking=True, wordWrap=False)
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, tabKeyNavigation=False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        configured(self.verticalHeader(), visible=False, minimumSectionSize=18, defaultSectionSize=_ROW)
        configured(self.horizontalHeader(), sectionsClickable=False)
        for place, (title, _, tip) in enumerate(_COLUMNS):
            item = configured(QTableWidgetItem(title), toolTip=tooltip(tip), textAlignment=RIGHT if place else LEFT)
            self.setHorizontalHeaderItem(place, item)
        self.fit_columns()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.cellEntered.connect(lambda line: context.spotlight.point_at(Mark("pin", self.order[line])))
        self.cellActivated.connect(lambda line: context.open_pin(self.order[line]))

    @property
    def zoom(self) -> float:
        """The scale of its type and cells: the theme's, and more where it has room to spare."""
        usual = theme().zoom
        enough = 560, max(_ROW * (self.rowCount() + 2), 200)
        return usual * magnification(self.width() / usual, self.height() / usual, enough)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def fit_columns(self) -> None:
        self.verticalHeader().setDefaultSectionSize(round(_ROW * self.zoom))
        for place in range(self.columnCount()):
            if item := self.horizontalHeaderItem(place):
                item.setFont(font(round(13 * self.zoom)))
        for place, (_, width, _) in enumerate(_COLUMNS[1:], 1):
            self.setColumnWidth(place, round(width * self.zoom))

    def leaveEvent(self, event: QEvent) -> None:
        self._context.spotlight.point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The key that a Mac calls Delete is Backspace.
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.currentRow() >= 0:
            self._context.unpin(self.order[self.currentRow()])
        elif event.key() in ENTER_KEYS and self.currentRow() >= 0:  # on macOS, Enter does not activate a row
            self._context.open_pin(self.order[self.currentRow()])
        elif event.key() == Qt.Key.Key_Space:
            event.ignore()
        else:
            super().keyPressEvent(event)


class ScoreCard(Card):
    def __init__(self, context: CompareContext, playhead: ComparePlayhead, validator: Validator) -> None:
        super().__init__()
        self._context, self._playhead, self._validator = context, playhead, validator
        self.table, self.note = RankingTable(context), Caption()
        self.folds = SettingRow(FOLDS, validator.set_folds, context.complained.emit)
        self.folds.editor.setFixedWidth(56)
        self.folds.setFixedWidth(102)
        self.score = ScoreMenu(context.document)
        top = row(label("FINISHED MODELS", "heading"), STRETCH, self.score, self.folds)
        self.fill(column(top, self.table, self.note, spacing=0, grow=self.table), (12, 6, 8, 4))
        context.changed.connect(lambda: self.score.show_score_of(context.dataset))
        self.score.show_score_of(context.dataset)
        self.setMinimumWidth(450)  # or the models' names would be squeezed out
        self._shown: object = None
        self._rows: list[object] = []
        playhead.changed.connect(self._mirror)
        validator.changed.connect(self._mirror)
        self._zoom = self.table.zoom
        self.table.resized.connect(self._follow_zoom)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.layout():  # the cells hold the old theme's type and colours
            self._fill_again()

    def _follow_zoom(self) -> None:
        if self.table.zoom != self._zoom:
            self._fill_again()

    def _fill_again(self) -> None:
        self._shown, self._rows, self._zoom = None, [], self.table.zoom
        self.table.fit_columns()
        self._mirror()

    def _side(self, side: ScoredRows) -> TextAndTip:
        write = side.scoring.write
        if not math.isnan(side.score):
            return write(side.score), f"On {len(side.rows):,} rows, where the baseline is {write(side.baseline)}"
        missing = f"There is no {side.scoring.name}: {side.why_no_score}."
        return "–", missing if len(side.rows) else "There are no test rows."

    def _validation(self, validation: CrossValidation) -> TextAndTip:
        if validation.reason:
            return "–", validation.reason
        if not validation.complete:
            return f"{len(validation.scores)} of {self._validator.folds} folds", ""
        if not validation.scores_each_fold:
            return validation.summary, validation.why_pooled
        folds = ", ".join(map(validation.scoring.write, validation.scores[:20]))
        tip = f"Folds: {folds}{'…' if len(validation.scores) > 20 else ''}"
        return validation.summary, f"{tip}. {validation.why_pooled}" if validation.pooled else tip

    def _words(self, place: int, state: PinState, validation: CrossValidation) -> list[TextAndTip]:
        title, result = (self._context.titles[place], description(self._context.learners[place])), state.result
        if state.refusal:
            return [title, *[("–", state.refusal)] * 4]
        if result is None or self._playhead.awaits(state):
            return [title, self._validation(validation), *[("…", "")] * 3]
        sides = map(self._side, (result.assessment.train, result.assessment.test))
        return [title, self._validation(validation), *sides, (duration(result.seconds), "")]

    def _mirror(self) -> None:
        context, validator, table = self._context, self._validator, self.table
        pin_states, validations = self._playhead.pin_states, validator.results
        known = [(state.result, state.refusal, self._playhead.awaits(state)) for state in pin_states]
        state = context.titles, validator.folds, known, validations
        if state == self._shown:
            return
        self._shown = state
        self.folds.show_value(validator.folds)
        # Rows that moved with every fold could not be read.
        if validator.complete or len(table.order) != len(pin_states):
            table.order = ranking(validations)
        self._write_note(validations)
        table.setRowCount(len(pin_states))
        best = validations[table.order[0]].mean if pin_states and validator.complete else math.nan
        rows: list[object] = []
        for line, place in enumerate(table.order):
            words, leads = (
                self._words(place, pin_states[place], validations[place]),
                math.isclose(validations[place].mean, best),
            )
            rows.append((place, words, leads))
            if rows[line:] != self._rows[line : line + 1]:
                for spot, (text, tip) in enumerate(words):
                    item = QTableWidgetItem(text) if spot else QTableWidgetItem(pin_icon(place), text)
                    configured(item, toolTip=tooltip(tip), textAlignment=RIGHT if spot else LEFT)
                    item.setFont(font(round(12 * table.zoom), leads and spot < 2))
                    if pin_states[place].refusal or (spot == 1 and not validations[place].complete):
                        item.setForeground(QColor(theme().muted))
                    table.setItem(line, spot, item)
        self._rows = rows
        self._follow_zoom()  # more rows may need smaller type

    def _baseline_words(self, scored: list[CrossValidation]) -> str:
        guess, baseline = baseline_in_words(self._context.dataset), scored[0].scoring.write(scored[0].baseline)
        words = f"{upper_first(guess)} scores {baseline}"
        if self._validator.complete and (beaten := sum(not beats_baseline(each) for each in scored)):
            words += f"; {beaten} of these models {'does' if beaten == 1 else 'do'} no better"
        return f"{words}. "

    def _write_note(self, validations: list[CrossValidation]) -> None:
        scored = [each for each in validations if not math.isnan(each.mean)]
        score = scored[0].name if scored else scoring_of(self._context.dataset).name
        baseline = self._baseline_words(scored) if scored else ""
        title = upper_first(score)
        if not self._validator.complete:
            self.note.setText(f"{baseline}Cross-validating {score}…")
        elif validations and all(validation.reason for validation in validations):
            pairs = zip(validations, self._playhead.pin_states, strict=True)
            self.note.setText(next((validation.reason or "" for validation, state in pairs if not state.refusal), ""))
        elif too_close_to_call(validations):
            self.note.setText(f"{baseline}The lead in {score} is within the spread.")
        else:
            self.note.setText(f"{baseline}{title}, ranked without the test rows.")
