"""A problem to solve by hand: the three nearest neighbours vote on a new point."""

from random import Random

from ...core import roles
from ...core.problem_kinds import Ask, Draft, ProblemKind, points, table_of_points
from ...explain.working import Block, Rule
from .settings import KNN


@roles.problem_kinds.register
def problem_kinds(learner: KNN) -> list[ProblemKind]:
    return [ProblemKind("knn", "Nearest neighbours", _vote)]


def _vote(random: Random) -> Draft | None:
    """No two distances are equal, and the vote is not unanimous."""
    (x1, x2), *rows = points(random, 7, range(1, 9))
    classes = random.sample("AAABBB", 6)
    squares = [(a - x1) ** 2 + (b - x2) ** 2 for a, b in rows]
    nearest = sorted(zip(squares, classes, strict=True))[:3]
    if len(set(squares)) < 6 or max(squares) > 50 or len({label for _, label in nearest}) < 2:
        return None
    text: list[Block] = [
        f"Classify the new point x₁ = {x1}, x₂ = {x2} by its k = 3 nearest neighbours among these rows. "
        "Each has one vote, and the inputs are not scaled.",
        Rule("d = √(Σ (pᵢ − xᵢ)²)", "the Euclidean distance from the new point x to a row p"),
    ]
    asked = [Ask(f"d(point {row})", f"to row {row}", symbol="d") for row in range(1, 7)]
    asked.append(Ask("share of B", "its share of the votes, from 0 to 1"))
    return Draft(KNN(n_neighbors=3).by_hand(), table_of_points(rows, classes), text, asked, None, (x1, x2))
