"""The sentence and arithmetic of the current step, or of "Why?"."""

from engine.explain.explanation import Explanation
from engine.pictures.why import why
from engine.playback.frames import START
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.panels.formulas import LINE, Formulas
from gui.widgets.basics import Caption, Card, column, label, row, scrolling


class StepCard(Card):
    view_id, view_title = "arithmetic", "Arithmetic"

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.explanation: Explanation | None = None
        self.heading, self.sentence = Caption("heading"), label(wrap=True)
        self.prompt = label("Press Space to play, or → to take one step.", "hint")
        self.formulas = Formulas(context.spotlight)
        area = scrolling(self.formulas, "Arithmetic")
        area.verticalScrollBar().setSingleStep(LINE)
        top = row(self.heading, self.prompt, 4, grow=self.heading)
        self.fill(column(top, self.sentence, area, spacing=1, grow=area), (12, 7, 8, 2))
        self.setMinimumHeight(110)
        context.player.framed.connect(self._show)

    def _show(self) -> None:
        picture, frame = self._context.picture, self._context.player.frame
        answer = picture.answer(why) if picture and self._canvas.why_place else None
        if picture is None:
            explanation = Explanation(frame.refusal or "" if frame else "")
        else:
            explanation = answer.explanation if answer else picture.explanation
        self.prompt.setVisible(bool(picture and picture.position == START and not picture.shows_stored))
        if explanation is self.explanation:
            return
        self.explanation = explanation
        self.heading.setText(answer.heading if answer else "THIS STEP")
        self.sentence.setText(explanation.sentence)
        self.formulas.show_formulas(explanation.formulas)
