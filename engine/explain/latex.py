"""A working as LaTeX. It is plain ASCII and needs only amsmath and longtable, whatever users have named things."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from .lines import DetailsLine, EquationLine, HeadingLine, Line, TableLines, TextLine, Tokens
from .maths import Atom, Brackets, Fraction, Maths, Node, Root, Scripts, parse, parse_tokens
from .notation import without_quoting

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,longtable}
"""
# A long formula breaks at its signs.
_BREAKING = r"\par\smallskip{\raggedright\lineskip=4pt\hangindent=2em\noindent"
_ANY_CHARACTER = r"""% A character that the font lacks is shown by its code.
\newcommand{\anychar}[1]{\ifdefined\Umathchar\iffontchar\font"#1 \symbol{"#1}\else[U+#1]\fi\else[U+#1]\fi}
"""


def _commands(signs: str, names: str) -> dict[str, str]:
    return {sign: f"\\{name}" for sign, name in zip(signs, names.split(), strict=True)}


_OPERATORS = _commands("·×←→∘∝≠≤≥≈±", "cdot times leftarrow rightarrow circ propto neq leq geq approx pm")
_OPERATORS |= {"−": "-"} | {sign: sign for sign in "+=<>/"}
_SIGNS = _OPERATORS | _commands("∂∞√‖…∇′", "partial infty surd Vert ldots nabla prime")
_SIGNS |= _commands("αβγδεζηθικλμ", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu")
_SIGNS |= _commands("µνξπρστυφχψω", "mu nu xi pi rho sigma tau upsilon varphi chi psi omega")
_SIGNS |= _commands("ΓΔΘΛΞΠΣΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega")
_SIGNS |= {"½": r"\tfrac12", "°": r"{}^\circ", "|": "|", "′": "{}'"}
_IN_TEXT = {sign: f"\\{sign}" for sign in "#%&_"} | {sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '"\\{}~^$`'}
_IN_TEXT |= {"“": "{``}", "”": "{''}", "‘": "{`}", "’": "'", "–": "{--}", "—": "{---}", "-": "-{}", "/": "/", "+": "+"}
_IN_TEXT |= {sign: f"{{{command}}}" for sign, command in _commands("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i").items()}
# Combining marks, in text and in formulas.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_OVER_VARIABLE = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}


def as_latex(workings: Iterable[tuple[str, str, Sequence[Line]]]) -> str:
    """A whole document. Each working is a heading, a sentence and its lines."""
    parts = []
    for heading, sentence, lines in workings:
        if heading:
            parts.append(rf"\section*{{{_text(heading)}}}")
        parts += [_text(sentence), latex_of_lines(lines)]
    body = "\n".join(parts)
    macros = _ANY_CHARACTER if "anychar{" in body else ""
    return f"{_PREAMBLE}{macros}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def latex_of_lines(lines: Sequence[Line]) -> str:
    """A part of a document, for pasting into one."""
    return "\n".join(filter(None, map(_line, lines)))


def _line(line: Line) -> str:
    if isinstance(line, HeadingLine):
        return rf"\subsection*{{{line.number}. {_text(line.title)}}}"
    if isinstance(line, TextLine):
        return rf"\par\smallskip\noindent {_text(line.text)}\par"
    if isinstance(line, EquationLine):
        remark = rf"\quad{{\small {_text(line.remark)}}}" if line.remark else ""
        return rf"{_BREAKING}$\displaystyle {latex_of_maths(parse_tokens(line.tokens))}${remark}\par}}"
    if isinstance(line, DetailsLine):
        return rf"\par\smallskip\noindent\textbf{{{_text(line.title)}}}\par"
    return _table(line) if isinstance(line, TableLines) else ""


def _table(table: TableLines) -> str:
    rows = [" & ".join(f"${latex_of_maths(parse(title))}$" for title in table.columns) + r" \\ \hline"]
    rows += [" & ".join(_cell(cell.tokens) for cell in row.cells) + r" \\" for row in table.rows]
    if table.footer:
        rows.append(r"\hline " + " & ".join(_cell(cell.tokens) for cell in table.footer.cells) + r" \\")
    extent = [rf"\noindent{{\small {table.extent}}}\par"] if table.extent else []
    return "\n".join([rf"\begin{{longtable}}{{{'r' * len(table.columns)}}}", *rows, r"\end{longtable}", *extent])


def _cell(tokens: Tokens) -> str:
    # The braces keep a cell that begins with [ or * from being read as an option of the line break before it.
    return f"{{{_text(tokens[0].text)}}}" if tokens[0].role == "remark" else f"${latex_of_maths(parse_tokens(tokens))}$"


def latex_of_maths(maths: Maths) -> str:
    return "".join(map(_node, maths)).strip()


def _node(node: Node) -> str:
    if isinstance(node, Atom):
        return _atom(node)
    if isinstance(node, Fraction):
        return rf"\frac{{{latex_of_maths(node.top)}}}{{{latex_of_maths(node.bottom)}}}"
    if isinstance(node, Scripts):
        base = _node(node.base).strip()
        sides = {"_": node.below, "^": node.above}
        scripts = "".join(f"{side}{{{latex_of_maths(script)}}}" for side, script in sides.items() if script)
        return f"{{{base}}}{scripts}" if isinstance(node.base, Scripts) or not base else base + scripts
    body = latex_of_maths(node.body)
    if isinstance(node, Brackets):
        tall = r"\frac" in body  # only then, as \left and \right keep a long line from breaking
        return rf"\left{node.left}{body}\right{node.right}" if tall else f"{node.left}{body}{node.right}"
    return rf"\sqrt{{{body}}}" if isinstance(node, Root) else rf"\boxed{{{body}}}"


def _atom(atom: Atom) -> str:
    text = atom.text
    if atom.style == "space":
        return r"\,"
    if atom.style == "number":
        return text.replace(",", "{,}")
    if atom.style == "remark":
        return rf"\,\text{{\small {_text(text)}}}"
    if atom.style in ("word", "text") or not (text in _SIGNS or text in "()[],;" or atom.style == "variable"):
        return rf"\text{{{_text(text)}}}"
    symbol = _SIGNS.get(text, text if text.isascii() else rf"\text{{{_text(text)}}}")
    if atom.accent:
        return f"{_OVER_VARIABLE[atom.accent]}{{{symbol}}}"
    return f"{symbol} " if symbol.startswith("\\") else symbol


def _script(char: str) -> tuple[str, str] | None:
    """For a raised or lowered character: `^` or `_`, and its plain form."""
    if len(char) > 1:
        return None
    if char == "′":
        return "^", r"\prime "
    kind = unicodedata.decomposition(char).partition(" ")[0]
    plain = unicodedata.normalize("NFKC", char).replace("−", "-")
    if kind not in ("<sub>", "<super>") or not plain.isascii():
        return None
    return "_" if kind == "<sub>" else "^", plain


def _text(text: str) -> str:
    composed = unicodedata.normalize("NFC", " ".join(without_quoting(text).split()))
    written = "".join(map(_character, re.findall("[A-Za-z]\u0303|.", composed)))  # w̃ has no composed form
    return re.sub(r"-\{\}(?!-)", "-", written)  # the braces only keep two hyphens from becoming a dash


def _character(char: str) -> str:
    if char in _IN_TEXT:
        return _IN_TEXT[char]
    if script := _script(char):
        return rf"\ensuremath{{{{}}{script[0]}{{{script[1]}}}}}"
    if char in _SIGNS and char != "=":
        return rf"\ensuremath{{{_SIGNS[char]}}}"
    if char.isascii() and char.isprintable():
        return char
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return rf"\anychar{{{ord(char):04X}}}"
