"""The Data tab's yellow card: leaks, each with its remedies, and the reason why an edit was refused."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from engine.data.leaks import Leaks, without_copies
from gui.data.context import OverviewContext
from gui.widgets.basics import Card, button, column, holder, label, row

_MOST_GIVEAWAYS = 3  # the others come up as these are left out
Finding = tuple[str, dict[str, Callable[[], None]]]


class FindingsCard(Card):
    def __init__(self, context: OverviewContext) -> None:
        super().__init__("notice")
        self._context, self._complaint = context, ""
        self.sentences: list[str] = []
        self.buttons: list[QPushButton] = []
        self._content, self._layout = QWidget(), column()
        self.fill(self._layout, (12, 7, 8, 7))
        context.surveyed.connect(self._mirror)
        context.complained.connect(self._complain)
        context.changed.connect(partial(self._complain, ""))
        self.hide()

    def _complain(self, reason: str) -> None:
        self._complaint = reason
        self._mirror()

    def _findings(self) -> list[Finding]:
        context = self._context
        leaks = context.overview.leaks if context.overview else Leaks()
        found: list[Finding] = [(self._complaint, {"OK": partial(self._complain, "")})] if self._complaint else []
        for each in leaks.giveaways[:_MOST_GIVEAWAYS]:
            found.append((each.sentence, {"Leave it out": partial(context.tick, each.name, False)}))
        if leaks.copies:
            edits = {"Keep them on one side": lambda data: data.resplit(data.test_share, data.split_seed)}
            edits = {**(edits if leaks.copies.tested else {}), "Drop the copies": without_copies}
            remedies = {title: partial(context.edit, title, make) for title, make in edits.items()}
            found.append((leaks.copies.sentence, dict(remedies)))
        return found

    def _mirror(self) -> None:
        findings = self._findings()
        if [sentence for sentence, _ in findings] == self.sentences:
            return
        self.sentences, self.buttons, lines = [sentence for sentence, _ in findings], [], []
        for sentence, remedies in findings:
            text, buttons = label(sentence, wrap=True), [button(*each) for each in remedies.items()]
            lines.append(row(text, *buttons, grow=text))
            self.buttons += buttons
        self._content.hide()
        self._content.deleteLater()
        self._content = holder(column(*lines))
        self._layout.addWidget(self._content)
        self.setVisible(bool(findings))
