"""Text, mathematics and workings as HTML, for a notebook.

It needs no script, style sheet or network. Jupyter strips MathML and SVG from a notebook that is not yet trusted, so
mathematics is set with spans. Colours are the page's own or a see-through grey, to suit light and dark themes.
"""

from collections.abc import Iterable, Sequence
from html import escape

from .lines import DetailsLine, EquationLine, HeadingLine, Line, TableLines, TextLine, Tokens
from .maths import Atom, Brackets, Fraction, Maths, Node, Root, Scripts, parse, parse_tokens
from .notation import cut_short, figure, without_quoting

MOST_ROWS, MOST_COLUMNS, MOST_LINES = 20, 12, 200
GREY_LINE = "1px solid rgba(128,128,128,0.7)"
TINT = "background-color:rgba(128,128,128,0.2)"
_CELL = "padding:2px 10px;text-align:right"


def text(words: object, most: int = 1000) -> str:
    """Words that stay words. MathJax finds no formula whose delimiters are in elements of their own."""
    escaped = escape(cut_short(without_quoting(str(words)), most))
    return escaped.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def output(*parts: str) -> str:
    """One cell's whole output, from parts that are HTML."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{"".join(parts)}</div>'


def paragraph(words: str) -> str:
    return f'<div style="margin:4px 0">{text(words)}</div>'


def heading(words: str) -> str:
    return f'<div style="margin:10px 0 4px 0"><b>{text(words)}</b></div>'


def note(words: str) -> str:
    return f'<span style="opacity:0.75;font-size:90%">{text(words)}</span>'


def table(titles: Sequence[str], rows: Iterable[Sequence[str]], chosen: Sequence[int] = ()) -> str:
    """The titles and cells are HTML. The `chosen` rows are tinted."""
    head = "".join(f'<th style="{_CELL};border-bottom:{GREY_LINE}">{title}</th>' for title in titles)
    body = []
    for position, cells in enumerate(rows):
        style = f"{_CELL};{TINT}" if position in chosen else _CELL
        body.append("<tr>" + "".join(f'<td style="{style}">{cell}</td>' for cell in cells) + "</tr>")
    opening = '<table style="border-collapse:collapse;margin:6px 0;color:inherit">'
    return f"{opening}<thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table>"


def plain_table(titles: Sequence[str], rows: Sequence[Sequence[object]], count: int | None = None) -> str:
    """The first rows and columns of a table of words and numbers. It has `count` rows, if not all are given."""

    def cells(row: Sequence[object]) -> list[str]:
        return [text(figure(each) if isinstance(each, float) else each, 80) for each in row[:MOST_COLUMNS]]

    shown, count = rows[:MOST_ROWS], count or len(rows)
    extents = (len(shown), count, "rows"), (MOST_COLUMNS, len(titles), "columns")
    cuts = [f"The first {some} of {every:,} {noun}." for some, every, noun in extents if some < every]
    return table(cells(titles), map(cells, shown)) + (note(" ".join(cuts)) if cuts else "")


def of_lines(lines: Sequence[Line]) -> str:
    rest = len(lines) - MOST_LINES
    ending = note(f"{rest:,} more lines are left out. Print the working to see them.") if rest > 0 else ""
    return "".join(map(_line, lines[:MOST_LINES])) + ending


def equation(tokens: Tokens, remark: str = "") -> str:
    after = f" &emsp;{note(remark)}" if remark else ""
    return f'<div style="margin:6px 0 6px 16px">{_typeset(parse_tokens(tokens))}{after}</div>'


def _line(line: Line) -> str:
    if isinstance(line, HeadingLine):
        return heading(f"{line.number}. {line.title}")
    if isinstance(line, TextLine):
        return paragraph(line.text)
    if isinstance(line, EquationLine):
        return equation(line.tokens, line.remark)
    if isinstance(line, DetailsLine):
        return heading(line.title) if line.is_open else f"<div>{note(f'{line.title} (not shown)')}</div>"
    if not isinstance(line, TableLines):
        return ""
    rows = line.rows_and_footer
    cells = [[_cell(cell.tokens) for cell in row.cells] for row in rows]
    chosen = [position for position, row in enumerate(rows) if row.chosen]
    return table([_typeset(parse(title)) for title in line.columns], cells, chosen) + note(line.extent)


def _cell(tokens: Tokens) -> str:
    return text(tokens[0].text) if tokens[0].role == "remark" else _typeset(parse_tokens(tokens))


def _typeset(maths: Maths) -> str:
    return f'<span style="font-family:Cambria,Times,serif;font-size:115%">{_maths(maths)}</span>'


def _maths(maths: Maths) -> str:
    return "".join(map(_node, maths))


def _node(node: Node) -> str:
    if isinstance(node, Atom):
        return _atom(node)
    if isinstance(node, Fraction):
        top = f'<span style="display:block;padding:0 3px;border-bottom:1px solid">{_maths(node.top)}</span>'
        bottom = f'<span style="display:block;padding:0 3px">{_maths(node.bottom)}</span>'
        return f'<span style="display:inline-block;vertical-align:middle;text-align:center">{top}{bottom}</span>'
    if isinstance(node, Scripts):
        sides = ("sub", node.below), ("sup", node.above)
        return _node(node.base) + "".join(f"<{tag}>{_maths(script)}</{tag}>" for tag, script in sides if script)
    body = _maths(node.body)
    if isinstance(node, Brackets):
        return f"{node.left}{body}{node.right}"
    if isinstance(node, Root):
        return f'√<span style="display:inline-block;border-top:1px solid">{body}</span>'
    return f'<span style="padding:1px 5px;border-radius:4px;{TINT}">{body}</span>'


def _atom(atom: Atom) -> str:
    if atom.style == "variable":
        return f"<i>{text(atom.text + atom.accent)}</i>"
    if atom.style in ("operator", "relation"):
        return f" {text(atom.text)} "
    return note(atom.text) if atom.style == "remark" else text(atom.text)
