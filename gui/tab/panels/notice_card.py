"""What is wrong, in a sentence, with its remedies as buttons."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QPushButton, QToolTip, QWidget

from engine.advice.notices import advise
from engine.explain.notice import Notice, Remedy
from engine.playback.frames import Ending, Frame
from gui.tab.context import TabContext
from gui.widgets.basics import (
    STRETCH,
    Card,
    button,
    column,
    configured,
    flat_button,
    holder,
    label,
    row,
    scrolling,
    tooltip,
)
from gui.widgets.theme import theme
from gui.work.client import Client

_COMPLAINT_MILLISECONDS = 8000
_MOST_REMEDIES = 2
_TALLEST, _TRIM = 112, 14  # pixels; longer notices scroll


class NoticeCard(Card):
    def __init__(self, context: TabContext) -> None:
        super().__init__("notice")
        self._context = context
        self.notices: tuple[Notice, ...] = ()
        self.buttons: list[QPushButton] = []
        self._diagnosis: tuple[Notice, ...] = ()
        self._remarks: tuple[Notice, ...] = ()  # about a stored model
        self._learner = context.learner
        self._client = Client(context.pacer, self)
        self._ending: Ending | None = None
        self._area = scrolling(QWidget(), "Notices")
        self.dismiss = configured(flat_button("×", "fold"), accessibleName="Put this notice away", fixedWidth=20)
        self.dismiss.setToolTip("Put this notice away, until there is another.")
        self.dismiss.clicked.connect(self.hide)
        self._contents = row(self._area, column(self.dismiss, STRETCH), spacing=0, grow=self._area)
        self.fill(self._contents, (12, 7, 4, 4))
        self._complaint = QTimer(self, singleShot=True, interval=_COMPLAINT_MILLISECONDS)
        self._complaint.timeout.connect(self._show_standing)
        context.document.advice_hidden_changed.connect(self._show_standing)
        context.spotlight.hidden_changed.connect(self._show_standing)
        context.player.framed.connect(self._follow)
        context.complained.connect(self._complain)
        context.changed.connect(self._complaint.stop)
        context.player.changed.connect(lambda: self._client.set_active(context.player.active))
        self.hide()

    def _complain(self, reason: str) -> None:
        self._show((Notice("refused", reason), *self._remarks, *self._diagnosis))
        self._complaint.start()
        if self.window().isActiveWindow() and self._context.player.active and not self.isVisible():
            QToolTip.showText(QCursor.pos(), tooltip(reason))  # another card has this one's room

    def _follow(self, frame: Frame) -> None:
        job, ending = frame.request.job, frame.ending
        # While points are drawn the old advice stays until the new is ready, or it would blink.
        if frame.refusal or job.learner != self._learner or self._context.player.behind:
            self._diagnosis, self._learner, self._ending = (), job.learner, None
        if self._ending is None or job != self._ending.job:
            self._ending = None
            self._client.cancel()
        if ending and ending is not self._ending:
            self._ending = ending
            self._client.start(partial(advise, *ending), self._take_advice)
        self._remarks = (frame.remark,) if frame.remark else ()
        self._update()

    def _take_advice(self, notices: tuple[Notice, ...]) -> None:
        self._diagnosis = notices
        self._update()

    def _update(self) -> None:
        if not self._complaint.isActive():
            self._show_standing()

    def _show_standing(self) -> None:
        is_hidden = self._context.document.advice_hidden or self._context.spotlight.hides_any
        self._show(self._remarks + (() if is_hidden else self._diagnosis))

    def _show(self, notices: tuple[Notice, ...]) -> None:
        if notices == self.notices:
            return
        self.notices, self.buttons = notices, []
        layout = column(spacing=5)
        for notice in notices:
            buttons = [button(each.label, partial(self._apply, each)) for each in notice.remedies[:_MOST_REMEDIES]]
            layout.addWidget(label(notice.sentence, wrap=True))
            for each in buttons:
                each.setMinimumWidth(60)  # in a narrow card, both can still be reached
            layout.addLayout(row(*buttons, STRETCH, spacing=6))
            self.buttons += buttons
        layout.addStretch()
        self._area.takeWidget().deleteLater()
        self._area.setWidget(holder(layout))
        self.setVisible(bool(notices))
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        content = self._area.widget()
        assert content is not None
        needed = content.heightForWidth(self.width() - 40) + _TRIM
        self.setMaximumHeight(max(min(needed, round(_TALLEST * theme().zoom)), _TRIM + 1))
        self.setMinimumHeight(self.maximumHeight() - 1)  # a fixed height would be enlarged again by the projector
        # While the card is being shown, Qt does not tell its layout of a height that is set from a resize event.
        self._contents.invalidate()

    def _apply(self, remedy: Remedy) -> None:
        if self._learner == self._context.learner:
            self._context.apply(remedy)
