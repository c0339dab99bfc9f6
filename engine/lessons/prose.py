"""A page's text: paragraphs, **bold**, set-off lines, {figures} and {formula: a / b}. All else is plain text."""

import re
from collections.abc import Callable, Mapping
from html import escape, unescape

from .figures import FigureValue

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([a-z][a-z0-9_.]{0,60})\}|\{formula:([^{}<]{0,200})\}")
_FORMULA = re.compile(r"\{\{|\{formula:[^{}]*\}")
_TYPED_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "<-": "←", "->": "→", "-": "−", "*": "·", "sqrt(": "√("}
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_PENDING = "…"


def placeholders(text: str) -> list[str]:
    return [name for name, _ in _PLACEHOLDER.findall(text) if name]


def verbatim(text: str) -> str:
    """A page's text that shows this, with no figure or formula read into it."""
    return text.replace("{", "{{").replace("}", "}}")


def _with_true_signs(found: re.Match[str]) -> str:
    formula = found[0]
    for typed, sign in _TYPED_SIGNS.items():
        formula = formula.replace(typed, sign)
    return formula


def as_html(text: str, readings: Mapping[str, FigureValue], typeset: Callable[[str], str] = escape) -> str:
    """The text as HTML, with its figures filled in. A figure that has no reading yet is an ellipsis.

    `typeset` gives the HTML of a formula, which is written as `engine.explain.maths` describes.
    """

    def fill(found: re.Match[str]) -> str:
        if found[2] is not None:
            return typeset(unescape(found[2]).strip())
        if not found[1]:
            return found[0][0]
        return f"<b>{escape(readings[found[1]].text) if found[1] in readings else _PENDING}</b>"

    blocks: list[str] = []
    for paragraph in re.split(r"\n[ \t]*\n", _FORMULA.sub(_with_true_signs, text).strip()):
        lines = [line.strip() for line in paragraph.strip().splitlines()]
        set_off = all(line.startswith("> ") for line in lines)
        body = "<br>".join(escape(line[2:]) for line in lines) if set_off else escape(" ".join(lines))
        body = _PLACEHOLDER.sub(fill, _BOLD.sub(r"<b>\1</b>", body))
        style = f"margin: {8 if blocks else 0}px 0 0 {10 if set_off else 0}px; line-height: 112%"
        blocks.append(f'<p style="{style}">{body}</p>')
    return "".join(blocks)
