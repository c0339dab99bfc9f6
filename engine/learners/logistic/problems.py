"""A problem to solve by hand: one step of gradient descent for logistic regression."""

from random import Random

from ...core import roles
from ...core.problem_kinds import Ask, Draft, ProblemKind, nonzero, points, table_of_points
from ...explain.notation import figure
from ...explain.working import Block, Rule
from .settings import LogisticRegression


@roles.problem_kinds.register
def problem_kinds(learner: LogisticRegression) -> list[ProblemKind]:
    return [ProblemKind("logistic", "Logistic regression", _step)]


def _step(random: Random) -> Draft | None:
    """The scores differ and are small, and no slope is near 0."""
    rows, targets = points(random, 3, (-2, -1, 1, 2, 3)), random.sample((0, 1, random.randrange(2)), 3)
    tenths = [nonzero(random, 5) for _ in range(3)]
    scores = [tenths[0] + tenths[1] * a + tenths[2] * b for a, b in rows]
    if len({0, *map(abs, scores)}) < 4 or max(map(abs, scores)) > 12:
        return None
    # Near 0 the sigmoid is about ½ + s/4. This is p − y by that line, in fortieths.
    errors = [20 + score - 40 * target for score, target in zip(scores, targets, strict=True)]
    columns = (1, 1, 1), *zip(*rows, strict=True)
    if any(abs(sum(error * x for error, x in zip(errors, column, strict=True))) < 20 for column in columns):
        return None
    (bias, w1, w2), rate = (each / 10 for each in tenths), random.choice((2, 3, 5)) / 10
    text: list[Block] = [
        "Logistic regression learns from these rows. The target y is 1 for class B and 0 for class A. "
        "Take one step of gradient descent, on all three rows at once and with no penalty.",
        Rule(f"b = {figure(bias)},  w₁ = {figure(w1)},  w₂ = {figure(w2)},  η = {figure(rate)}", "before the step"),
        Rule("s = w₁ · x₁ + w₂ · x₂ + b"),
        Rule("p = 1 / (1 + exp(−s))", "the probability of class B"),
        Rule("g = mean((p − y) · x)", "the slope along the weight of the input x; for b, x = 1"),
        Rule("w ← w − η · g"),
    ]
    asked = [Ask(name, f"for row {row + 1}, before the step", row) for row in range(3) for name in "sp"]
    asked += [Ask(name, f"the slope along {weight}") for name, weight in (("g_b", "b"), ("g₁", "w₁"), ("g₂", "w₂"))]
    asked += [Ask(name, "after the step") for name in ("b", "w₁", "w₂")]
    learner = LogisticRegression().by_hand().changed(batch_size=3, initial_weights=(bias, w1, w2), learning_rate=rate)
    return Draft(learner, table_of_points(rows, ["AB"[target] for target in targets]), text, asked)
