"""An explanation as a LaTeX document. It is plain ASCII and needs only amsmath, whatever users have named things."""

import re
import unicodedata

from ..explain.explanation import Explanation, Formula
from ..explain.expression import Token

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath}
% A long formula breaks at its signs.
\newcommand{\formula}[1]{\par\smallskip{\raggedright\hangindent=2em\noindent#1\par}}
"""
_ANY_CHARACTER = r"""% A character that the font lacks is shown by its code.
\newcommand{\anychar}[1]{\ifdefined\Umathchar\iffontchar\font"#1 \symbol{"#1}\else[U+#1]\fi\else[U+#1]\fi}
"""


def _commands(signs: str, names: str) -> dict[str, str]:
    return {sign: f"\\{name}" for sign, name in zip(signs, names.split(), strict=True)}


_OPERATORS = _commands("·×←→∘∝≠≤≥≈±", "cdot times leftarrow rightarrow circ propto neq leq geq approx pm")
_OPERATORS |= {"−": "-"} | {sign: sign for sign in "+=<>/"}
_SIGNS = _OPERATORS | _commands("∂∞√‖…∇", "partial infty surd Vert ldots nabla")
_SIGNS |= _commands("αβγδεζηθικλμ", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu")
_SIGNS |= _commands("µνξπρστυφχψω", "mu nu xi pi rho sigma tau upsilon varphi chi psi omega")
_SIGNS |= _commands("ΓΔΘΛΞΠΣΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega")
_SIGNS |= {"½": r"\tfrac12", "°": r"{}^\circ", "|": "|"}
_IN_TEXT = {sign: f"\\{sign}" for sign in "#%&_"} | {sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '"\\{}~^$`'}
_IN_TEXT |= {"“": "{``}", "”": "{''}", "‘": "{`}", "’": "'", "–": "{--}", "—": "{---}", "-": "-{}", "/": "/", "+": "+"}
_IN_TEXT |= {sign: f"{{{command}}}" for sign, command in _commands("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i").items()}
# Combining marks, in text and in formulas.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_OVER_VARIABLE = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}

_LETTER = r"[A-Za-zÀ-ÖØ-öø-ž][\u0300-\u036f]*"
_PIECES = re.compile(
    r"(?P<number>[0-9]+(?:[.,][0-9]+)*)(?:e(?P<exponent>−?[0-9]+))?"
    rf"|(?P<word>{_LETTER}(?:[-_'’]?{_LETTER})+(?: (?:{_LETTER}){{2,}})*)"
    r"|(?P<space>\s+)|(?P<other>.[\u0302-\u0304]?)",
    re.DOTALL,
)


def as_latex(heading: str, explanation: Explanation) -> str:
    lines = [rf"\subsection*{{{_text(heading)}}}", _text(explanation.sentence), *map(_formula, explanation.formulas)]
    body = "\n".join(lines)
    preamble = _PREAMBLE + _ANY_CHARACTER if "anychar{" in body else _PREAMBLE
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _formula(formula: Formula) -> str:
    tokens = list(formula.tokens)
    remark = rf"\quad{{\small {_text(tokens.pop().text.strip())}}}" if formula.remark else ""
    return rf"\formula{{${_maths(tokens)}${remark}}}"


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
    composed = unicodedata.normalize("NFC", " ".join(text.split()))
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


def _maths(tokens: list[Token]) -> str:
    parts = []
    for token in tokens:
        if token.role == "remark":
            parts.append(rf"\,\text{{\small {_text(token.text)}}}")
        else:
            parts.append(rf"\boxed{{{_pieces(token.text)}}}" if token.role == "result" else _pieces(token.text))
    return " ".join(parts)


def _pieces(text: str) -> str:
    """Lone letters are variables and words are upright, as on screen."""
    parts: list[str] = []
    scripts = ""  # those that the latest symbol already has
    for found in _PIECES.finditer(text):
        piece = found[0]
        if script := _script(piece):
            side, plain = script
            if scripts.endswith(side):
                parts[-1] = f"{parts[-1][:-1]}{plain}}}"
            else:
                base = "{}" if side in scripts or not parts else ""
                parts.append(f"{base}{side}{{{plain}}}")
                scripts = side if side in scripts else scripts + side
            continue
        scripts = ""
        if found["number"]:
            exponent = rf"\mathrm{{e}}{{{found['exponent'].replace('−', '-')}}}" if found["exponent"] else ""
            parts.append(found["number"].replace(",", "{,}") + exponent)
        elif found["space"]:
            beside = text[found.start() - 1 : found.start()] + text[found.end() : found.end() + 1]
            parts.append(" " if any(char in _OPERATORS or char == "," for char in beside) else r"\;")
        else:
            parts.append(_symbol(piece))
    return "".join(parts).strip()


def _symbol(piece: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", piece))
    if len(marks) == 1 and marks[0] in _OVER_VARIABLE and (base in _SIGNS or (base.isascii() and base.isalpha())):
        return f"{_OVER_VARIABLE[marks[0]]}{{{_symbol(base).strip()}}}"
    if piece in _SIGNS:
        return f"{_SIGNS[piece]} " if _SIGNS[piece][-1].isalpha() else _SIGNS[piece]
    if len(piece) == 1 and piece.isascii() and (piece.isalpha() or piece in "()[],;"):
        return piece
    return rf"\text{{{_text(piece)}}}"
