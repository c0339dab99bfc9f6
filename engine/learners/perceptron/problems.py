"""Problems to solve by hand: a step of the perceptron rule, and the scores of a linear classifier."""

from collections import Counter
from random import Random

from ...core import roles
from ...core.problem_kinds import Ask, Draft, ProblemKind, nonzero, points, table_of_points
from ...explain.notation import figure
from ...explain.working import Block, Rule
from .settings import Perceptron


@roles.problem_kinds.register
def problem_kinds(learner: Perceptron) -> list[ProblemKind]:
    return [ProblemKind("perceptron", "Perceptron rule", _step), ProblemKind("confusion", "Confusion matrix", _scores)]


def _step(random: Random) -> Draft | None:
    """The first row is a mistake, and a line can part the classes."""
    rows = points(random, 4, (-3, -2, -1, 1, 2, 3))
    w1, w2, bias, tenths = nonzero(random, 3), nonzero(random, 3), nonzero(random, 3), random.choice((2, 3, 4, 5))
    across, up = nonzero(random, 3), nonzero(random, 3)
    targets = [int(across * a + up * b > 0) for a, b in rows]
    total = w1 * rows[0][0] + w2 * rows[0][1] + bias
    error = targets[0] - int(total > 0)
    if sum(targets) != 2 or total == 0 or error == 0:
        return None
    rate = tenths / 10
    text: list[Block] = [
        "A perceptron learns from these rows. The target is 1 for class B and 0 for class A. "
        "Take one step of the perceptron rule, on row 1.",
        Rule(f"w₁ = {figure(w1)},  w₂ = {figure(w2)},  b = {figure(bias)},  rate = {figure(rate)}", "before the step"),
        Rule("sum = w₁ · x₁ + w₂ · x₂ + b", "the output is 1 if the sum is 0 or more, and else 0"),
        Rule("error = target − output"),
        Rule("weight ← weight + rate · error · input", "the input of the bias b is 1"),
    ]
    asked = [Ask("sum", "for row 1"), Ask("error"), *(Ask(name, "after the step") for name in ("w₁", "w₂", "b"))]
    learner = Perceptron().by_hand().changed(initial_weights=(w1, w2), initial_bias=bias, learning_rate=rate)
    return Draft(learner, table_of_points(rows, ["AB"[target] for target in targets]), text, asked)


def _scores(random: Random) -> Draft | None:
    """Every cell of the matrix has rows, and precision differs from recall."""
    rows, limit = points(random, 12, range(1, 8)), random.randint(6, 9)
    predicted = [a + b > limit for a, b in rows]
    actual = [said != (random.randrange(3) == 0) for said in predicted]
    counts = Counter(zip(actual, predicted, strict=True))
    if len(set(counts.values())) < 4 or counts[True, True] + counts[False, False] < 7:
        return None
    text: list[Block] = [
        f"A classifier predicts “yes” for a row if x₁ + x₂ is more than {limit}, and else “no”. The table has the true "
        "classes. Count its confusion matrix and score it, with “yes” as the positive class. "
        "Give each score as a number from 0 to 1.",
        Rule("accuracy = (TP + TN) / all"),
        Rule("precision = TP / (TP + FP)"),
        Rule("recall = TP / (TP + FN)"),
        Rule("F₁ = 2 · TP / (2 · TP + FP + FN)"),
    ]
    cells = {"TN": "true negatives", "FP": "false positives", "FN": "false negatives", "TP": "true positives"}
    asked = [Ask("rows", words, nth, symbol) for nth, (symbol, words) in enumerate(cells.items())]
    asked += [Ask("accuracy"), Ask("precision"), Ask("recall"), Ask("F1", symbol="F₁")]
    learner = Perceptron().by_hand().changed(initial_weights=(1, 1), initial_bias=-limit - 0.5)
    table = table_of_points(rows, ["yes" if each else "no" for each in actual])
    return Draft(learner, table, text, asked, step=0, scores=True)
