import ast
import html
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QRawFont
from PySide6.QtWidgets import QMenu, QMenuBar, QTableView, QVBoxLayout, QWidget

from gui.widgets.theme import DARK, LIGHT, RESOURCES, apply_theme, font, maths_font

ROOT = Path(__file__).parents[3]


def test_menus_and_tables_keep_our_font_through_changes_of_theme(qapp, qtbot, themed):
    """Windows and macOS have fonts of their own for these."""
    qtbot.addWidget(window := QWidget())
    layout, parts = QVBoxLayout(window), [QMenuBar(), QTableView()]
    for part in parts:
        layout.addWidget(part)
    window.show()
    for colours, size in ((replace(DARK, zoom=2), 26), (LIGHT, 13)):
        apply_theme(qapp, colours)
        for part in (*parts, QMenu(window)):
            part.ensurePolished()
            assert (part.font().family(), part.font().pixelSize()) == ("Inter", size)


def written_in(path):
    """Its texts, without docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return "".join(str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)


def test_our_own_fonts_have_every_sign_that_we_write(themed):
    sources = [
        path for folder in ("gui", "engine/learners", "engine/explain") for path in ROOT.glob(f"{folder}/**/*.py")
    ]
    pages = [*RESOURCES.glob("reference/*.html"), *RESOURCES.glob("lessons/*.fitlesson")]
    text = "".join([*map(written_in, sources), *(html.unescape(path.read_text(encoding="utf-8")) for path in pages)])
    signs = {sign for sign in set(text) if sign.isprintable()} - {"ᵀ"}  # which is typeset as a raised T
    faces = [QRawFont(str(path), 13) for path in RESOURCES.glob("fonts/*-Regular.otf")]
    assert {sign for sign in signs if not any(face.supportsCharacter(ord(sign)) for face in faces)} == set()
    assert set(font().families()) == set(maths_font().families()) == {face.familyName() for face in faces}
