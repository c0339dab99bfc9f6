"""A problem to solve by hand: naive Bayes classifies a new row of categories."""

from fractions import Fraction
from math import prod
from random import Random

from ...core import roles
from ...core.problem_kinds import TOPICS, Ask, Draft, ProblemKind
from ...explain.notation import literal, series
from ...explain.working import Block, Rule
from .settings import NaiveBayes

_ROWS = 10


@roles.problem_kinds.register
def problem_kinds(learner: NaiveBayes) -> list[ProblemKind]:
    return [ProblemKind("naive-bayes", "Naive Bayes", _prediction)]


def _prediction(random: Random) -> Draft | None:
    """The priors differ, no likelihood is 0 or 1, and one class is clearly the likelier."""
    topic = random.choice(TOPICS)
    table = topic.table(random, _ROWS)
    query = {name: random.choice(labels) for name, labels in topic.inputs.items()}
    if table[topic.target].count("yes") not in (4, 6):
        return None
    joints = []
    for answer in ("no", "yes"):
        rows = [row for row in range(_ROWS) if table[topic.target][row] == answer]
        shares = [Fraction(sum(table[name][row] == query[name] for row in rows), len(rows)) for name in query]
        if 0 in shares or 1 in shares:
            return None
        joints.append(len(rows) * prod(shares))
    if 2 * max(joints) < 3 * min(joints):
        return None
    given = [f"{name} = {label}" for name, label in query.items()]
    text: list[Block] = [
        f"Naive Bayes learns to predict “{topic.target}” from these rows. Classify a new row x, with {series(given)}. "
        "Take each probability as a share of the rows, with no smoothing.",
        Rule("joint = P(class) · Π P(label | class)", "over the three labels of the new row"),
        Rule("P(class | x) = joint / Σ joint"),
    ]
    asked = [Ask(f"P({answer})", "the prior") for answer in ("no", "yes")]
    asked += [Ask(f"P({each} | {answer})") for answer in ("no", "yes") for each in given]
    asked += [Ask(f"joint {answer}", symbol=f"joint({literal(answer)})") for answer in ("no", "yes")]
    return Draft(NaiveBayes().by_hand(), table, text, [*asked, Ask("P(yes | x)")], None, tuple(query.values()))
