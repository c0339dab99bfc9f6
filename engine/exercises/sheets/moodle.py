"""A bank of cloze questions in Moodle's XML format.

A question's text holds a gap for each answer, written {marks:NUMERICAL:=answer:tolerance}. Moodle marks the gaps, and
shows the general feedback, which is the worked solution, when the quiz allows it.
"""

from base64 import b64encode
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from ...explain.maths import parse
from ..exercise import ROUNDING_ADVICE, ExerciseQuestion
from .answer_key import answer_and_tolerance, in_decimals
from .class_set import Variant
from .html import html_name, html_of_lines, html_of_maths, html_remark

_FIGURE = "figure.png"
_GAP_WIDTH = 9  # characters
_LONGEST_NAME = 255  # that Moodle keeps


def moodle_bank(title: str, seed: int, questions: Iterable[str]) -> bytes:
    """The questions get a category of their own, from which a quiz can give each student one at random."""
    category = Element("question", type="category")
    # A slash would begin another category.
    _add_text(category, "category", f"$course$/top/{_short(title).replace('/', '&#47;')}, seed {seed}")
    parts = '<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", tostring(category, "unicode"), *questions, "</quiz>\n"
    return "\n".join(parts).encode()


def moodle_question(variant: Variant, png: bytes = b"", width: int = 0) -> str:
    """`width` is that at which to show the figure. Only the question's name, which students do not see, has theirs."""
    question = Element("question", type="cloze")
    _add_text(question, "name", _short(f"{variant.number:04} {variant.student or variant.title}"))
    data = [line for line in variant.statement if line.place[0] == 0]
    alt = "A drawing of what the problem gives. It adds nothing to the text."
    parts = [
        html_of_lines(data),
        f'<p><img src="@@PLUGINFILE@@/{_FIGURE}" width="{width}" alt="{alt}"></p>' if png else "",
        html_of_lines(variant.statement[len(data) :]),
        f"<h5>{len(variant.exercise.statement) + 1}. Find these</h5>",
        f"<p>{ROUNDING_ADVICE} Type each answer as a decimal number, not as a fraction.</p>",
        f"<ol>{''.join(map(_item, variant.exercise.questions))}</ol>",
    ]
    text = _add_text(question, "questiontext", "\n".join(filter(None, parts)), format="html")
    if png:
        SubElement(text, "file", name=_FIGURE, path="/", encoding="base64").text = b64encode(png).decode()
    _add_text(question, "generalfeedback", html_of_lines(variant.solution), format="html")
    SubElement(question, "penalty").text = "0.3333333"
    return tostring(question, "unicode")


def _short(name: str) -> str:
    """With room to spare for a seed."""
    while len(html_name(name)) + 4 * name.count("/") > _LONGEST_NAME - 15:
        name = f"{name[:-2]}…"
    return html_name(name)


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    field = SubElement(parent, tag, attributes)
    SubElement(field, "text").text = text
    return field


def _item(question: ExerciseQuestion) -> str:
    answer, tolerance = map(in_decimals, answer_and_tolerance(question))
    # Moodle makes a gap as wide as its answer. A short one would be hard to type in, and would hint at the answer.
    padded = answer.ljust(_GAP_WIDTH, "0") if "." in answer else answer
    gap = f"{{1:NUMERICAL:={padded}:{tolerance}}}"
    return f"<li>{html_of_maths(parse(question.symbol))} = {gap}{html_remark(question.words)}</li>"
