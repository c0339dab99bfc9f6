"""Problems to solve by hand: a step of gradient descent, and the least-squares line."""

from random import Random

from ...core import roles
from ...core.problem_kinds import Ask, Draft, ProblemKind, nonzero
from ...explain.notation import figure
from ...explain.working import Block, Rule
from .settings import Regression


@roles.problem_kinds.register
def problem_kinds(learner: Regression) -> list[ProblemKind]:
    return [ProblemKind("descent", "Gradient descent", _descent), ProblemKind("least-squares", "Least squares", _line)]


def _descent(random: Random) -> Draft | None:
    """No row is fitted already, both slopes are large, and the rate is small enough for the cost to fall."""
    xs, ys = sorted(random.sample(range(6), 4)), [random.randint(1, 9) for _ in range(4)]
    w0, w1, rate = nonzero(random, 3), random.randint(1, 3), random.choice((2, 5, 10)) / 100
    errors = [w0 + w1 * x - y for x, y in zip(xs, ys, strict=True)]
    sums = sum(errors), sum(error * x for error, x in zip(errors, xs, strict=True))
    if 0 in errors or max(map(abs, errors)) > 6 or min(map(abs, sums)) < 5 or sums[0] == sums[1]:
        return None
    text: list[Block] = [
        "A line is fitted to these m = 4 rows. Take one step of gradient descent, on all the rows at once.",
        Rule(f"w₀ = {figure(w0)},  w₁ = {figure(w1)},  η = {figure(rate)}", "before the step"),
        Rule("ŷ = w₀ + w₁ · x"),
        Rule("J = Σ(y − ŷ)² / 2m", "the cost"),
        Rule("w ← w − η · g", "where g is the slope of J along that weight"),
    ]
    asked = [Ask("ŷ − y", f"for row {row + 1}, before the step", row) for row in range(4)]
    asked += [Ask("g₀", "the slope along w₀"), Ask("g₁", "the slope along w₁")]
    asked += [Ask("w₀", "after the step"), Ask("w₁", "after the step")]
    learner = Regression(solver="gd").by_hand().changed(initial_weights=(w0, w1), learning_rate=rate)
    return Draft(learner, {"x": xs, "y": ys}, text, asked)


def _line(random: Random) -> Draft | None:
    """The means are whole, the slope has at most two decimals, and the points are near a line but not on it."""
    xs, trend = sorted(random.sample(range(10), 5)), nonzero(random, 2)
    if sum(xs) % 5:
        return None
    middle, height = sum(xs) // 5, random.randint(6, 12)
    ys = [height + trend * (x - middle) + random.randint(-2, 2) for x in xs]
    sxx, sxy = sum((x - middle) ** 2 for x in xs), sum((x - middle) * y for x, y in zip(xs, ys, strict=True))
    if sum(ys) % 5 or min(ys) < 0 or 100 * sxy % sxx or sxy % sxx == 0 or sum(ys) * sxx == 5 * sxy * middle:
        return None
    text: list[Block] = [
        "Find the least-squares line through these rows.",
        Rule("ŷ = w₀ + w₁ · x"),
        Rule("S_xy = Σ(x − x̄)(y − ȳ)", "where x̄ and ȳ are the means"),
        Rule("S_xx = Σ(x − x̄)²"),
    ]
    asked = [Ask("x̄"), Ask("ȳ"), Ask("S_xy"), Ask("S_xx"), Ask("w₁", "the slope"), Ask("w₀", "the intercept")]
    return Draft(Regression(solver="exact").by_hand(), {"x": xs, "y": ys}, text, asked)
