"""Failures that the tree learners have in common."""

from collections.abc import Iterator

from ...core.curves import Curves
from ...explain.notation import figure, percent
from ...explain.notice import Notice, Remedy

_POOR_SCORE = 0.75


def depth_remedy(depth: int) -> Remedy:
    return Remedy(f"Use depth {depth}", {"max_depth": depth})


def too_shallow(curves: Curves, classes: int, depth: int | None, reached: int) -> Iterator[Notice]:
    """Growth stopped at the depth limit while even the training rows are badly fitted."""
    score = curves.train_score[-1]
    if reached == depth and score < _POOR_SCORE:
        fit = f"only {percent(score)} of the training points are right" if classes else f"R² is only {figure(score, 2)}"
        sentence = f"Depth {depth} allows too few questions for this pattern: {fit}."
        yield Notice("shallow", sentence, (depth_remedy(min(max(2 * reached, reached + 3), 10_000)),), suspected=True)
