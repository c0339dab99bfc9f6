"""The sums of squares of a regression."""

from dataclasses import dataclass

from ..arrays import Floats
from ..data.scaling import is_constant


@dataclass(frozen=True)
class SumsOfSquares:
    """The total (`sst`), residual (`sse`) and explained (`ssr`) sums of squares of a regression."""

    sst: float  # Σ(y − ȳ)²
    sse: float  # Σ(y − ŷ)²
    ssr: float  # Σ(ŷ − ȳ)²
    mean: float  # ȳ

    @property
    def r2(self) -> float | None:
        """1 − SSE/SST. Undefined when the targets do not vary."""
        return 1 - self.sse / self.sst if self.sst > 0 else None

    @property
    def remainder(self) -> float:
        """SST − SSE − SSR: 0 for a finished, unpenalised least-squares fit on its own training rows."""
        rest = self.sst - self.sse - self.ssr
        return 0.0 if abs(rest) <= 1e-9 * (self.sst + self.sse + self.ssr) else rest


def squares(actual: Floats, fitted: Floats) -> SumsOfSquares:
    """The sums of squares of checked 1-D arrays."""
    # Measured from the first target, equal targets cancel exactly and large ones keep their digits.
    offsets = actual - actual[0]
    mean = offsets.sum() / len(actual)
    spread, errors, explained = offsets - mean, actual - fitted, fitted - actual[0] - mean
    sst = float(spread @ spread)
    if is_constant(actual[0], actual[-1]) and is_constant(actual.min(), actual.max()):  # the first test is quick
        sst = 0.0
    sse, ssr = float(errors @ errors), float(explained @ explained)
    if ssr < 1e-24 * sst:  # the predictions are the mean, but for rounding
        sse, ssr = sst, 0.0
    return SumsOfSquares(sst, sse, ssr, float(actual[0] + mean))
