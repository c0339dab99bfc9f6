"""The sentence and arithmetic of the current step, or of "Why?". A click opens their whole working."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from engine.document.view_state import JUDGE
from engine.explain.explanation import Explanation
from engine.explain.lines import with_digits
from engine.explain.notation import counted
from engine.pictures.why import why
from engine.playback.frames import START
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.panels.formulas import Formulas
from gui.tab.panels.throttle import Throttle
from gui.widgets.basics import STRETCH, Card, column, configured, label, row
from gui.widgets.quiet import QuietButton


class StepCard(Card):
    view_id, view_title = "arithmetic", "Arithmetic"
    opened = Signal()

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.explanation: Explanation | None = None
        self._digits, self._throttle = context.view.digits, Throttle(context, least_rows=0)
        self.heading = configured(label("", "heading"), minimumWidth=1)
        self.sentence = label("", "sentence", wrap=True)
        self.prompt = label("Press Space to play, or → to take one step.", "hint")
        self.left_out = label("", "hint")
        self.cue = configured(QuietButton(), objectName="link", toolTip="Open the whole working (W).")
        self.cue.clicked.connect(self.opened)
        self.formulas = Formulas(context.spotlight)
        self.formulas.laid_out.connect(self._count_left_out)
        top = row(self.heading, 6, self.prompt, self.left_out, STRETCH, self.cue, 4)
        self.fill(column(top, self.sentence, self.formulas, spacing=1, grow=self.formulas), (12, 5, 8, 2))
        configured(self, minimumHeight=110, cursor=Qt.CursorShape.PointingHandCursor)
        self._opening = context.player.goal
        context.player.framed.connect(self._show)
        context.view_changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        view = self._context.view
        self.cue.setText("The scores' working ›" if view.card == JUDGE and not view.why else "The whole working ›")
        if view.digits != self._digits:
            self._digits, self.explanation = view.digits, None
            self._show()

    def _show(self) -> None:
        if self._throttle.skips():
            return
        picture, frame = self._context.picture, self._context.player.frame
        answer = picture.answer(why) if picture and self._canvas.why_place else None
        if picture is None:
            explanation = Explanation(frame.refusal or "" if frame else "")
        else:
            explanation = answer.explanation if answer else picture.explanation
        at_start = bool(picture and picture.position == START and not picture.shows_stored)
        self.prompt.setVisible(at_start)
        self.left_out.setVisible(not at_start)
        if self._context.player.goal != self._opening or self._context.dataset.by_hand:
            self.cue.draw_always(True)  # from the first step on, the user has something to ask about
        if explanation is self.explanation:
            return
        self.explanation = explanation
        self.heading.setText(answer.heading if answer else "THIS STEP")
        self.sentence.setText(explanation.sentence)
        self.formulas.show_formulas([with_digits(formula, self._digits) for formula in explanation.formulas])

    def _count_left_out(self) -> None:
        count = len(self.formulas.formulas) - len(self.formulas.boxes)
        self.left_out.setText(f"{counted(count, 'earlier line')} not shown" if count else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit()
