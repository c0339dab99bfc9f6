"""From mathematics written on one line to its structure, for typesetting and for LaTeX.

    a / b       a stacked fraction, of the product before it over what follows up to the next sign
    √x, √(…)    a root;  exp(x) is e to the x, if x is short;  abs(x) is |x|
    x₁, x²      scripts; also S_xy, w_(new) and X^T, where Unicode has none
    ŷ, w̃, x̄     accents

A lone letter is a variable, and so italic. Longer words are upright. Write spaces round the signs between terms.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from .expression import Mark, Token
from .notation import LITERAL_END, LITERAL_START

Style = Literal["variable", "word", "text", "number", "operator", "relation", "sign", "large", "space", "remark"]


@dataclass(frozen=True, slots=True)
class Atom:
    text: str
    style: Style
    mark: Mark | None = None
    accent: str = ""  # a combining character


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Maths"
    bottom: "Maths"


@dataclass(frozen=True, slots=True)
class Root:
    body: "Maths"


@dataclass(frozen=True, slots=True)
class Scripts:
    base: "Node"
    below: "Maths" = ()
    above: "Maths" = ()


@dataclass(frozen=True, slots=True)
class Brackets:
    left: str
    body: "Maths"
    right: str


@dataclass(frozen=True, slots=True)
class BoxedResult:
    """A formula's result, which is set off from its work."""

    body: "Maths"
    mark: Mark | None = None


Node = Atom | Fraction | Root | Scripts | Brackets | BoxedResult
Maths = tuple[Node, ...]

HALF = Fraction((Atom("1", "number"),), (Atom("2", "number"),))
_CLOSING = {"(": ")", "[": "]"}
_LONGEST_EXPONENT = 8  # nodes, with those inside others
_LEXEMES = re.compile(
    rf"{LITERAL_START}(?P<text>[^{LITERAL_END}]*){LITERAL_END}"
    r"|(?P<number>[0-9]+(?:[.,][0-9]+)*)(?:e(?P<exponent>−?[0-9]+))?"
    r"|(?P<below>[₀-₎ₐ-ₜᵢ-ᵥⱼ]+)|(?P<above>[⁰¹²³⁴-⁾ⁱⁿᵀᵗᵏ]+)"
    r"|(?<=\S)(?P<script>[_^])(?:(?P<index>[A-Za-z0-9]+)|(?=\())"
    r"| *(?P<relation>[=←→≈≤≥<>≠∝]) *| (?P<operator>[-+−·×/±]) |(?P<space>\s+)"
    r"|(?P<word>[A-Za-z]{2,}(?:[-'’][A-Za-z]+)*)(?![\u0302-\u0304])"
    r"|(?P<variable>[A-Za-zα-ωâĉêĝĥîĵôŝûŵŷẑāēḡīōūȳãẽĩñõũṽỹ][\u0302-\u0304]?)|(?P<large>[ΣΠ])|(?P<sign>.)",
    re.DOTALL,
)
_TIMES_TEN = Atom("×", "sign"), Atom("10", "number")


@lru_cache(maxsize=4096)
def parse(text: str) -> Maths:
    return parse_tokens([Token(text, "symbol")])


def parse_tokens(tokens: Iterable[Token]) -> Maths:
    """Numbers and symbols keep their marks, so that pointing at one can light what it stands for."""
    groups: list[list[Node]] = [[]]  # one more for each bracket that is open
    for token in tokens:
        for node in _lexemes(token.text, token.role):
            if token.mark is not None and isinstance(node, Atom | BoxedResult):
                node = replace(node, mark=token.mark)
            sign = node.text if isinstance(node, Atom) and node.style == "sign" else ""
            if sign in _CLOSING:
                groups.append([node])
            elif len(groups) > 1 and sign == _CLOSING[_text(groups[-1][0])]:
                opening, *body = groups.pop()
                groups[-1].append(Brackets(_text(opening), _structure(body), sign))
            else:
                groups[-1].append(node)
    return _structure([node for group in groups for node in group])


@lru_cache(maxsize=8192)
def _lexemes(text: str, role: str) -> Maths:
    if role == "remark":
        return (Atom(text, "remark"),)
    if role == "result":
        return (BoxedResult(parse(text)),)
    return tuple(node for found in _LEXEMES.finditer(text) for node in _nodes(found))


def _nodes(found: re.Match[str]) -> Iterator[Node]:
    kind = str(found.lastgroup)
    text = found[kind]
    if kind == "exponent":
        power = Scripts(_TIMES_TEN[1], above=parse(text))
        yield from (Atom(found["number"], "number"), _TIMES_TEN[0], power)
    elif kind in ("below", "above"):
        yield Atom("_" if kind == "below" else "^", "sign")
        yield Brackets("(", _index(unicodedata.normalize("NFKC", text)), ")")
    elif kind in ("script", "index"):
        yield Atom(found["script"], "sign")
        if kind == "index":
            yield Brackets("(", _index(text), ")")
    elif kind == "variable":
        letter, *accent = list(unicodedata.normalize("NFD", text))
        yield Atom(letter, "variable", accent="".join(accent))
    elif text == "½":
        yield HALF
    else:
        yield Atom(text, kind)  # type: ignore[arg-type]


def _index(text: str) -> Maths:
    """Two letters in an index are two variables, as in S_xy."""
    return tuple(node for letter in text for node in parse(letter)) if len(text) == 2 else parse(text)


def _text(node: Node | None) -> str:
    """The text of a sign, an operator or a word."""
    return node.text if isinstance(node, Atom) and node.style != "text" else ""


def _style(node: Node) -> str:
    return node.style if isinstance(node, Atom) else ""


def _bare(nodes: Iterable[Node]) -> Maths:
    """Without spaces at the ends, or brackets round the whole."""
    inner = list(nodes)
    while inner and _style(inner[0]) == "space":
        del inner[0]
    if len(inner) == 1 and isinstance(inner[0], Brackets) and inner[0].left == "(":
        return inner[0].body
    return tuple(inner)


def _structure(nodes: list[Node]) -> Maths:
    return _with_fractions(_with_roots(_with_scripts(nodes)))


def _with_scripts(nodes: list[Node]) -> list[Node]:
    done: list[Node] = []
    for node in nodes:
        before = _text(done[-1]) if done else ""
        if not isinstance(node, Brackets):
            done.append(node)
        elif before in ("_", "^") and len(done) > 1:
            done.pop()
            base, side = done.pop(), "below" if before == "_" else "above"
            if not isinstance(base, Scripts) or getattr(base, side):
                base = _as_base(base, done)
            done.append(replace(base, below=node.body) if side == "below" else replace(base, above=node.body))
        elif before == "abs":
            done[-1] = Brackets("|", node.body, "|")
        elif before == "exp" and _length(node.body) <= _LONGEST_EXPONENT and not has_fraction(node.body):
            done[-1] = Scripts(Atom("e", "variable"), above=node.body)
        else:
            done.append(node)
    return done


def _inside(node: Node) -> Maths:
    return node.body if isinstance(node, Root | Brackets) else (node.base,) if isinstance(node, Scripts) else ()


def _length(maths: Maths) -> int:
    return sum(1 + _length(_inside(node)) for node in maths)


def has_fraction(maths: Maths) -> bool:
    """Whether there is a stacked fraction in it, other than a half, which is set no higher than a line."""
    return any((isinstance(node, Fraction) and node != HALF) or has_fraction(_inside(node)) for node in maths)


def _as_base(base: Node, done: list[Node]) -> Scripts:
    """A power of a power needs brackets, and those of 2×10⁻⁵ go round the whole number."""
    if not isinstance(base, Scripts) or not base.above:
        return Scripts(base)
    number = [done.pop(-2), done.pop()] if len(done) > 1 and done[-1] == _TIMES_TEN[0] else []
    return Scripts(Brackets("(", (*number, base), ")"))


def _with_roots(nodes: list[Node]) -> list[Node]:
    done: list[Node] = []
    for node in nodes:
        if done and _text(done[-1]) == "√":
            done[-1] = Root(_bare([node]))
        else:
            done.append(node)
    return done


def _ends_term(node: Node) -> bool:
    return _style(node) in ("operator", "relation") or _text(node) in (",", ";")


def _with_fractions(nodes: list[Node]) -> Maths:
    done: list[Node] = []
    at = 0
    while at < len(nodes):
        node, at = nodes[at], at + 1
        if not (_style(node) == "operator" and _text(node) == "/"):
            done.append(node)
            continue
        first = len(done)
        while first and (not _ends_term(done[first - 1]) or _continues_product(done, first - 1)):
            first -= 1
        if first < len(done) - 1 and _text(done[first]) == "−":  # a leading minus stays in front
            first += 1
        end = at
        while end < len(nodes) and not _ends_term(nodes[end]):
            end += 1
        done[first:], at = [Fraction(_bare(done[first:]), _bare(nodes[at:end]))], end
    return tuple(done)


def _continues_product(nodes: list[Node], at: int) -> bool:
    """A fraction's top reaches back over products, but not into another fraction."""
    return _text(nodes[at]) in ("·", "×") and at > 0 and not isinstance(nodes[at - 1], Fraction)
