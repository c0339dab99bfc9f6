"""A problem to solve by hand: ID3's choice of the first question."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import prod
from random import Random

from ...core import roles
from ...core.problem_kinds import TOPICS, Ask, Draft, ProblemKind
from ...explain.working import Block, Rule
from .settings import DecisionTree

_ROWS = 8


@roles.problem_kinds.register
def problem_kinds(learner: DecisionTree) -> list[ProblemKind]:
    return [ProblemKind("id3", "ID3's first question", _root)]


def _power_of_entropy(labels: Sequence[str], classes: Sequence[str]) -> Fraction:
    """2 to the power of rows · the entropy left after a split. Unlike the entropy, it can be compared exactly."""
    branches, cells = Counter(labels), Counter(zip(labels, classes, strict=True))
    return Fraction(prod(n**n for n in branches.values()), prod(n**n for n in cells.values()))


def _root(random: Random) -> Draft | None:
    """Every input gains something, no two gain alike, and none settles every row."""
    topic = random.choice(TOPICS)
    table = topic.table(random, _ROWS)
    classes = table[topic.target]
    if classes.count("yes") not in (3, 5):
        return None
    if any(table[name].count(label) < 2 for name, labels in topic.inputs.items() for label in labels):
        return None
    left = sorted(_power_of_entropy(table[name], classes) for name in topic.inputs)
    before = _power_of_entropy([""] * _ROWS, classes)
    if any(more < less * Fraction(6, 5) for less, more in pairwise([Fraction(1), *left, before])):
        return None
    text: list[Block] = [
        f"ID3 grows a tree that predicts “{topic.target}” from these rows. A question has a branch for each label of "
        "its input, and the root asks the question with the largest gain. Find the gain of each input at the root.",
        Rule("entropy = −Σ p · log₂ p", "in bits, where p is each class's share of the rows; a share of 0 adds 0"),
        Rule("gain = entropy before − Σ share · entropy of the branch", "with each branch's share of the rows"),
    ]
    asked = [Ask("entropy before", "of all the rows"), *(Ask(f"gain({name})") for name in topic.inputs)]
    return Draft(DecisionTree(criterion="entropy", splits="multiway").by_hand(), table, text, asked)
