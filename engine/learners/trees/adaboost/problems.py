"""A problem to solve by hand: the first round of AdaBoost with stumps."""

from random import Random

from ....core import roles
from ....core.problem_kinds import Ask, Draft, ProblemKind
from ....explain.working import Block, Rule
from .settings import AdaBoost


@roles.problem_kinds.register
def problem_kinds(learner: AdaBoost) -> list[ProblemKind]:
    return [ProblemKind("adaboost", "AdaBoost's first round", _round)]


def _round(random: Random) -> Draft | None:
    """One stump is better than all others, and than always saying one class, but it still makes mistakes."""
    count = random.randint(7, 10)
    xs, classes = sorted(random.sample(range(1, 16), count)), [random.choice("AB") for _ in range(count)]
    mistakes = [
        [row for row in range(count) if classes[row] != (left if row < cut else right)]
        for cut in range(1, count)
        for left, right in ("AB", "BA")
    ]
    wrong, next_best, *_ = sorted(mistakes, key=len)
    if not 0 < len(wrong) < min(len(next_best), classes.count("A"), classes.count("B")):
        return None
    rows = sorted(random.sample(range(count), 3))
    if len({row in wrong for row in rows}) < 2:
        return None
    text: list[Block] = [
        f"AdaBoost begins with the weight w = 1/{count} on each of these rows. The class y is +1 for B and −1 for A. "
        "A stump h says one class where x is at most some threshold, and the other class above it. "
        "Take the stump with the least weighted error, and finish the first round.",
        Rule("ε = Σ w", "over the rows that the stump gets wrong"),
        Rule("α = ½ · ln((1 − ε) / ε)"),
        Rule("w ← w · exp(−α · y · h) / Z", "where Z makes the new weights add up to 1"),
    ]
    asked = [Ask("ε", "the stump's error"), Ask("α", "its vote"), Ask("Z")]
    asked += [Ask(f"weight of point {row + 1}", f"the new weight of row {row + 1}", symbol="w") for row in rows]
    learner = AdaBoost(algorithm="discrete", n_estimators=3).by_hand()
    return Draft(learner, {"x": xs, "class": classes}, text, asked)
