"""The reader's guesses, each of which can be overruled."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from engine.tables import NO_SEPARATOR, SPACES, Options, Table
from gui.widgets.basics import STRETCH, column, holder, label, row
from gui.widgets.fields import Menu

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac_roman": "Mac Western",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", SPACES: "Spaces", NO_SEPARATOR: "None"}
# By the reader's keyword: the title, the width and the choices.
_MENUS: dict[str, tuple[str, int, dict[Any, str]]] = {
    "sheet": ("Sheet", 190, {}),
    "encoding": ("Encoding", 130, _ENCODINGS),
    "separator": ("Separator", 105, _SEPARATORS),
    "skip_rows": ("Lines above", 96, {count: str(count) for count in range(51)}),
    "header": ("First row", 96, {True: "Names", False: "Values"}),
    "footer": ("Closing totals", 96, {True: "Skip", False: "Keep"}),
    "decimal": ("Decimal mark", 96, {".": "Point", ",": "Comma"}),
    "day_first": ("Dates", 110, {True: "Day first", False: "Month first"}),
}


class ReadingBar(QWidget):
    chosen = Signal(object)  # Options

    def __init__(self) -> None:
        super().__init__()
        self.menus: dict[str, Menu] = {}
        self._values: dict[str, list[Any]] = {}
        self._parts: dict[str, QWidget] = {}
        for key, (title, width, _) in _MENUS.items():
            self.menus[key] = menu = Menu(title)
            menu.setFixedWidth(width)
            menu.setPlaceholderText("Automatic")
            menu.view().setMinimumWidth(170 if key == "encoding" else width)
            menu.view().setTextElideMode(Qt.TextElideMode.ElideRight)
            menu.activated.connect(lambda index, key=key: self.chosen.emit({key: self._values[key][index]}))
            self._parts[key] = holder(column(label(title, "hint"), menu, spacing=2))
        self.setLayout(row(*self._parts.values(), STRETCH))
        self._sheets: tuple[str, ...] = ()

    def show_reading(self, table: Table | None, options: Options) -> None:
        """Without a table, only what the user chose is known."""
        values: dict[str, Any] = {"footer": True}
        if table is not None:
            self._sheets = table.sheets
            values |= {key: getattr(table, key) for key in _MENUS if key not in ("header", "footer")}
            values["header"] = table.has_header
        values |= options
        for key, menu in self.menus.items():
            choices = {name: name for name in self._sheets} if key == "sheet" else dict(_MENUS[key][2])
            value = values.get(key)
            if key == "encoding" and value:
                alike = {"ascii": "utf-8", "utf-8-sig": "utf-8", "windows-1252": "cp1252"}
                value = alike.get(value.lower(), value.lower())
            if value is not None:
                choices.setdefault(value, str(value))
            self._values[key] = list(choices)
            menu.set_items(list(choices.values()))
            menu.setCurrentIndex(-1 if value is None else self._values[key].index(value))
        self._parts["sheet"].setVisible(bool(self._sheets))
        guessed = table is None or table.format in (None, "Orange")
        for key in ("skip_rows", "header", "footer", "decimal"):
            self._parts[key].setVisible(guessed)
        self._parts["separator"].setVisible(guessed and not self._sheets)
        self._parts["encoding"].setVisible(not self._sheets and (table is None or table.encoding is not None))
        self._parts["day_first"].setVisible(table is None or (guessed and "date" in table.kinds.values()))
