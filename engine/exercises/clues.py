"""What a student can see of a result: whether some text gives it away, and whether enough is shown to find it."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence

from ..explain.expression import Number
from ..explain.lines import EquationLine, Line, Place, TableLines, TextLine, as_text
from ..explain.notation import DIGITS
from .results import Result, rounding_of, same

_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?(?:e[-−]?[0-9]+)?")
_MOST_TERMS = 12  # of a sum that anyone would add up by hand


def _sizes(text: str) -> list[float]:
    return [float(found.replace("−", "-")) for found in _NUMBER.findall(text)]


def numbers_in(lines: Sequence[Line]) -> list[float]:
    """The size of each number that is printed."""
    return _sizes(as_text([line for line in lines if isinstance(line, TextLine | EquationLine | TableLines)]))


def reads_as(printed: float, value: float) -> bool:
    """Whether a printed number may be this value, apart from its sign."""
    return same(abs(printed), abs(value)) or abs(abs(printed) - abs(value)) <= rounding_of(value)


def gives_away(text: str, values: Iterable[float]) -> bool:
    """Whether the text has one of these values. A short one, such as 2 or 0.5, is taken to be there by chance."""
    long = [value for value in values if not same(value, float(f"{value:.2g}"))]
    return any(reads_as(printed, value) for printed in _sizes(text) for value in long)


def needs_its_work(result: Result, seen: Sequence[float], can_count: bool = True) -> bool:
    """Whether it has an operand that is neither a short number, nor among those `seen`, nor an earlier result.

    Unless the student `can_count` the rows, a count is as unknown as a long number.
    """
    work = result.formula.work
    if work is None:
        return False
    if any(terms.count > _MOST_TERMS for terms in work.long_sums()):
        return True
    return any(
        (rounding_of(operand.exact) or (not can_count and abs(operand.exact) > 2))
        and not (sources or operand.terms or any(reads_as(each, operand.exact) for each in seen))
        for operand, sources in zip(work.operands(), result.sources, strict=True)
    )


def work_in_symbols(result: Result, results: Mapping[Place, Result], hidden: Container[Place] | None = None) -> str:
    """Its work, with the name of an earlier result in place of its value, if that is among the `hidden` (or all)."""
    work = result.formula.work
    if work is None:
        return ""
    operands, texts = iter(zip(work.operands(), result.sources, strict=True)), []
    for token in work.tokens(DIGITS + 1):
        text = token.text
        if token.role == "number":
            operand, sources = next(operands, (Number(0), ()))
            unknown = [each for each in sources if hidden is None or each.place in hidden]
            if unknown and rounding_of(operand.exact):
                name = results[unknown[-1].place].formula.name
                name = f"({name})" if " " in name else name
                text = name if unknown[-1].sign > 0 else f"(−{name})"
            elif hidden is not None and any(
                each.sign > 0 and operand.mark in (None, results[each.place].formula.mark) for each in unknown
            ):
                text = "?"  # a short number may equal that result only by chance, so it is not named
        if token.role != "remark":
            texts.append(text)
    return "".join(texts)
