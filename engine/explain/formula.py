"""One line of arithmetic, printed with enough digits for a calculator to bear it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..lazy import lazy
from .expression import Expression, Mark, Token
from .notation import DIGITS, ROUNDING_ERROR, digits_apart, figure, rounded, without_quoting

_CALCULATOR_DIGITS = 10
_VANISHING = 1e-290  # learners cut exponents short, so a result this small stands for anything smaller


@dataclass(frozen=True, repr=False)
class Formula:
    """`name = rule = work = result`. The result is the learner's own; `work` only shows how to check it."""

    name: str
    result: float
    rule: str = ""
    work: Expression | None = None
    mark: Mark | None = None
    remark: str = ""
    assigns: bool = False  # written with ←
    digits: int = DIGITS  # the fewest for the result

    @lazy
    def _result_digits(self) -> int:
        """An update gets enough to show that it changes something."""
        olds = self.work.numbers() if self.assigns and self.work else []
        return max([self.digits, *(digits_apart([old, self.result], self.digits) for old in olds)])

    @lazy
    def tokens(self) -> tuple[Token, ...]:
        """The whole line as plain text."""
        remark = [Token(f"   {self.remark}", "remark")] if self.remark else []
        return tuple(token._replace(text=without_quoting(token.text)) for token in (*self.equation, *remark))

    @lazy
    def equation(self) -> tuple[Token, ...]:
        """From the name to the result, for typesetting."""
        equals = Token(" = ", "operator")
        tokens = [Token(self.name, "symbol", self.mark), Token(" ← ", "operator") if self.assigns else equals]
        if self.rule:
            tokens += [Token(self.rule, "symbol"), equals]
        result = figure(self.result, self.digits)
        if self.work is not None:
            digits, result = self._precision(self.work)
            tokens += [*self.work.tokens(digits), equals if result else Token(" ≈ ", "operator")]
        tokens.append(Token(result or "0", "result", self.mark))
        return tuple(tokens)

    def _precision(self, work: Expression) -> tuple[int, str]:
        """The fewest digits at which the printed operands give the printed result, and that result.

        It is empty if terms cancel further than a calculator could follow, or if the result all but vanishes.
        """
        exact, shown = float(self.result), self._result_digits
        if not math.isfinite(exact):
            return DIGITS, figure(exact)
        if 0 < abs(exact) < _VANISHING:
            return DIGITS, ""
        for digits in range(shown, 18):
            try:
                by_hand, size = work.value(digits), work.size()
                if digits > _CALCULATOR_DIGITS and abs(exact) <= size / 10**_CALCULATOR_DIGITS < math.inf:
                    return DIGITS, ""
                # Numbers that cancel leave only rounding error, which is 0 by hand.
                if max(abs(by_hand), abs(exact)) <= min(ROUNDING_ERROR * size, 1e-12):
                    return digits, "0"
                # A result that ends in a 5 could be rounded either way, so it keeps that digit.
                nudge = 10.0 ** -(shown + 3)
                halfway = rounded(by_hand * (1 - nudge), shown) != rounded(by_hand * (1 + nudge), shown)
                if rounded(by_hand, shown + halfway) == rounded(exact, shown + halfway):
                    return digits, figure(exact, shown + halfway)
                # So close that only the order of adding parts them.
                if abs(by_hand - exact) <= ROUNDING_ERROR * min(size, 1e8 * abs(exact)):
                    return digits, figure(by_hand, shown)
            except (ArithmeticError, ValueError):
                continue  # too few digits made a divisor 0
        return 17, figure(exact, shown)

    def __repr__(self) -> str:
        return f"Formula({str(self)!r})"

    def __str__(self) -> str:
        return "".join(token.text for token in self.tokens)


def compared(formulas: Sequence[Formula], *others: float) -> list[Formula]:
    """These formulas, with enough digits to put their results in order among themselves and against `others`."""
    digits = digits_apart([*(formula.result for formula in formulas), *others])
    return [replace(formula, digits=digits) if digits > formula.digits else formula for formula in formulas]
