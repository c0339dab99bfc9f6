"""A working's lines as HTML for a course's pages. The mathematics is plain text with scripts, and needs no filter."""

import re
from collections.abc import Sequence
from html import escape

from ...explain.lines import DetailsLine, EquationLine, HeadingLine, Line, TableLines, TableRow, TextLine, Tokens
from ...explain.maths import HALF, Atom, Brackets, Fraction, Maths, Node, Root, Scripts, parse, parse_tokens
from ...explain.notation import without_quoting

_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Moodle finds gaps by their braces, its files by @@, and what its filters act on by the rest.
_SPECIAL = re.compile(r"[{}\[\]@\\$]")
_TABLE = '<table cellpadding="6" style="margin-bottom:1em">'


def html_name(text: str) -> str:
    """Any text, with no tags in the result."""
    escaped = escape(_NOT_IN_XML.sub("", " ".join(without_quoting(text).split())), quote=False)
    return _SPECIAL.sub(lambda sign: f"&#{ord(sign[0])};", escaped)


def html_text(text: str) -> str:
    """MathJax sees a page after its entities are decoded, but finds no delimiter that is parted by a tag."""
    return re.sub("&#(92|36);", r"<span>\g<0></span>", html_name(text))


def html_of_lines(lines: Sequence[Line]) -> str:
    return "\n".join(filter(None, map(_line, lines)))


def _line(line: Line) -> str:
    if isinstance(line, HeadingLine):
        return f"<h5>{line.number}. {html_text(line.title)}</h5>"
    if isinstance(line, TextLine):
        return f"<p>{html_text(line.text)}</p>"
    if isinstance(line, EquationLine):
        return f"<p>{html_of_maths(parse_tokens(line.tokens))}{html_remark(line.remark)}</p>"
    if isinstance(line, DetailsLine):
        return f"<p><strong>{html_text(line.title)}</strong></p>" if line.is_open else ""
    return _table(line) if isinstance(line, TableLines) else ""


def html_remark(text: str) -> str:
    return f"&emsp;<small>({html_text(text)})</small>" if text else ""


def _table(table: TableLines) -> str:
    titles = "".join(f'<th scope="col">{html_of_maths(parse(title))}</th>' for title in table.columns)
    rows = "".join(map(_row, table.rows_and_footer))
    extent = f"<p><small>{table.extent}</small></p>" if table.extent else ""
    return f'{_TABLE}<tr style="border-bottom:1px solid">{titles}</tr>{rows}</table>{extent}'


def _row(row: TableRow) -> str:
    return f"<tr>{''.join(f'<td>{_cell(cell.tokens)}</td>' for cell in row.cells)}</tr>"


def _cell(tokens: Tokens) -> str:
    return html_text(tokens[0].text) if tokens[0].role == "remark" else html_of_maths(parse_tokens(tokens))


def html_of_maths(maths: Maths) -> str:
    return "".join(map(_node, maths))


def _node(node: Node) -> str:
    if isinstance(node, Atom):
        return _atom(node)
    if isinstance(node, Fraction):
        return "½" if node == HALF else f"{_grouped(node.top)} / {_grouped(node.bottom)}"
    if isinstance(node, Scripts):
        sides = {"sub": node.below, "sup": node.above}
        return _node(node.base) + "".join(
            f"<{tag}>{html_of_maths(part)}</{tag}>" for tag, part in sides.items() if part
        )
    if isinstance(node, Brackets):
        return f"{node.left}{html_of_maths(node.body)}{node.right}"
    return f"√{_grouped(node.body)}" if isinstance(node, Root) else f"<strong>{html_of_maths(node.body)}</strong>"


def _grouped(maths: Maths) -> str:
    is_one = len(maths) == 1 and not isinstance(maths[0], Fraction)
    return html_of_maths(maths) if is_one else f"({html_of_maths(maths)})"


def _atom(atom: Atom) -> str:
    text = html_text(atom.text)
    if atom.style == "space":
        return " "
    if atom.style in ("operator", "relation"):
        return f" {text} "
    if atom.style == "remark":
        return f" <small>{text}</small>"
    return f"<i>{text}{atom.accent}</i>" if atom.style == "variable" else text
