"""A tab's one-page reference: its idea, its equations and its settings."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QTextBrowser

from engine.core.settings import never
from gui.tab.context import TabContext
from gui.widgets.basics import STRETCH, Card, button, column, configured, label, row
from gui.widgets.theme import RESOURCES, maths_font


class ReferenceCard(Card):
    def __init__(self, context: TabContext, close: Callable[[], None]) -> None:
        super().__init__()
        self._context = context
        self._page = (RESOURCES / "reference" / f"{context.tab.lower().replace(' ', '-')}.html").read_text("utf-8")
        self._shown: object = None
        self.text = configured(
            QTextBrowser(),
            frameShape=QFrame.Shape.NoFrame,
            accessibleName="Reference",
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        families = ", ".join(f"'{family}'" for family in maths_font().families())
        self.text.document().setDefaultStyleSheet(
            "p { margin: 4px 0; } h4 { margin: 10px 0 0; }"
            f".equation {{ font-family: {families}; margin-left: 14px; }}"
        )
        top = row(label("REFERENCE", "heading"), STRETCH, button("Done", close))
        self.fill(column(top, self.text, spacing=0, grow=self.text))
        context.changed.connect(self._write)
        self._write()

    def _write(self) -> None:
        learner = self._context.learner
        if type(learner) is not self._shown:
            self._shown = type(learner)
            offered = (setting for setting in learner.settings() if setting.when is not never)
            settings = "".join(f"<p><b>{escape(each.label)}.</b> {escape(each.help)}</p>" for each in offered)
            self.text.setHtml(f"{self._page}<h4>Settings</h4>{settings}")
