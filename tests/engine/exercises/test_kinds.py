"""Each kind of problem is solved from its printed text alone, by independent code."""

import hashlib
import math
import re
from collections import Counter

import pytest

from engine import InputError
from engine.exercises.kinds import exercise_of_kind, kinds
from engine.exercises.variants import variants


def table(text):
    titles, *rows = (line.split()[1:] for line in text.split("\n\n")[0].splitlines()[1:])
    return titles, [[int(cell) if cell.lstrip("-").isdigit() else cell for cell in row] for row in rows]


def given(text, *names):
    return [float(re.search(rf"(?<!\w){name} = (-?[\d.]*\d)", text)[1]) for name in names]


def sigmoid(s):
    return 1 / (1 + math.exp(-s))


def perceptron(text, rows):
    (w1, w2, b, rate), (x1, x2, label) = given(text, "w₁", "w₂", "b", "rate"), rows[0]
    total = w1 * x1 + w2 * x2 + b
    error = (label == "B") - (total >= 0)
    assert error and total
    return [total, error, w1 + rate * error * x1, w2 + rate * error * x2, b + rate * error]


def confusion(text, rows):
    limit = int(re.search(r"more than (\d+)", text)[1])
    counts = Counter((label == "yes", a + b > limit) for a, b, label in rows)
    tn, fp, fn, tp = (counts[actual, said] for actual in (False, True) for said in (False, True))
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return [tn, fp, fn, tp, (tp + tn) / len(rows), precision, recall, 2 / (1 / precision + 1 / recall)]


def backpropagation(text, rows):
    u, v, w = (
        [*map(float, re.search(rf"^ +{unit}((?: +-?[\d.]+){{3}})$", text, re.M)[1].split())]
        for unit in ("h₁", "h₂", "o")
    )
    (rate,), (x1, x2, label) = given(text, "η"), rows[0]
    s1, s2, t = u[0] * x1 + u[1] * x2 + u[2], v[0] * x1 + v[1] * x2 + v[2], label == "B"
    h1, h2 = sigmoid(s1), sigmoid(s2)
    o = sigmoid(s := w[0] * h1 + w[1] * h2 + w[2])
    d = (o - t) * o * (1 - o)
    d1, d2 = d * w[0] * h1 * (1 - h1), d * w[1] * h2 * (1 - h2)
    new = [w[0] - rate * d * h1, u[0] - rate * d1 * x1, v[1] - rate * d2 * x2]
    return [s1, h1, s2, h2, s, o, (t - o) ** 2 / 2, d, d1, d2, *new]


def descent(text, rows):
    w0, w1, rate = given(text, "w₀", "w₁", "η")
    errors = [w0 + w1 * x - y for x, y in rows]
    g0, g1 = sum(errors) / 4, sum(e * x for e, (x, _) in zip(errors, rows, strict=True)) / 4
    w0, w1 = w0 - rate * g0, w1 - rate * g1
    assert sum((w0 + w1 * x - y) ** 2 for x, y in rows) < sum(e * e for e in errors)
    return [*errors, g0, g1, w0, w1]


def least_squares(text, rows):
    mx, my = (sum(column) / len(rows) for column in zip(*rows, strict=True))
    sxy, sxx = sum((x - mx) * (y - my) for x, y in rows), sum((x - mx) ** 2 for x, _ in rows)
    return [mx, my, sxy, sxx, sxy / sxx, my - sxy / sxx * mx]


def logistic(text, rows):
    *weights, rate = given(text, "b", "w₁", "w₂", "η")
    found, slopes = [], [0, 0, 0]
    for x1, x2, label in rows:
        s = weights[0] + weights[1] * x1 + weights[2] * x2
        found += [s, sigmoid(s)]
        slopes = [g + (sigmoid(s) - (label == "B")) * x / 3 for g, x in zip(slopes, (1, x1, x2), strict=True)]
    return [*found, *slopes, *(w - rate * g for w, g in zip(weights, slopes, strict=True))]


def id3(text, rows):
    def entropy(part):
        return -sum(n / len(part) * math.log2(n / len(part)) for n in Counter(row[-1] for row in part).values())

    def gain(at):
        parts = [[row for row in rows if row[at] == label] for label in {row[at] for row in rows}]
        return entropy(rows) - sum(len(part) / len(rows) * entropy(part) for part in parts)

    assert len({round(gain(at), 2) for at in range(3)}) == 3
    return [entropy(rows), gain(0), gain(1), gain(2)]


def naive_bayes(text, rows):
    query = re.findall(r"\w+ = (\w+)", re.search(r"new row x, with (.*?)\.", text)[1])
    parts = [[row for row in rows if row[-1] == label] for label in ("no", "yes")]
    priors = [len(part) / len(rows) for part in parts]
    shares = [[sum(row[at] == query[at] for row in part) / len(part) for at in range(3)] for part in parts]
    joints = [prior * math.prod(each) for prior, each in zip(priors, shares, strict=True)]
    return [*priors, *shares[0], *shares[1], *joints, joints[1] / sum(joints)]


def adaboost(text, rows):
    stumps = [[((x > cut) == (label == "B")) == way for x, label in rows] for cut, _ in rows for way in (True, False)]
    wrong = min(stumps, key=sum)
    assert sorted(map(sum, stumps))[1] > sum(wrong)
    error = sum(wrong) / len(rows)
    alpha = math.log((1 - error) / error) / 2
    raw = [math.exp(alpha if each else -alpha) / len(rows) for each in wrong]
    return [error, alpha, sum(raw), *(raw[int(n) - 1] / sum(raw) for n in re.findall(r"weight of row (\d+)", text))]


def knn(text, rows):
    distances = [math.dist(row[:2], given(text, "x₁", "x₂")) for row in rows]
    assert len(set(distances)) == 6
    return [*distances, sum(row[2] == "B" for _, row in sorted(zip(distances, rows, strict=True))[:3]) / 3]


SOLVERS = [perceptron, confusion, backpropagation, descent, least_squares, logistic, id3, adaboost, naive_bayes, knn]
NAMES = [solver.__name__.replace("_", "-") for solver in SOLVERS]


def test_every_kind_has_a_solver_here():
    assert list(kinds()) == NAMES


@pytest.mark.parametrize(("name", "solver"), list(zip(NAMES, SOLVERS, strict=True)))
def test_the_text_alone_gives_the_answers(name, solver):
    exercises = list(variants(name, 15, seed=1))
    assert len({each.text() for each in exercises}) == 15
    for exercise in exercises:
        text = exercise.text().replace("−", "-")
        assert [each.value for each in exercise.questions] == pytest.approx(solver(text, table(text)[1]))
        assert len({each.label for each in exercise.questions}) == len(exercise.questions)
        for question in exercise.questions:
            assert question.accepts(float(f"{question.value:.3g}"))
            assert question.tolerance < max(0.05 * abs(question.value), 0.004), question


def test_a_seed_gives_the_same_problems_on_every_machine():
    texts = "".join(str(table(exercise_of_kind(name, seed).text())) for name in NAMES for seed in range(3))
    assert hashlib.sha256(texts.encode()).hexdigest()[:12] == "b826d2aeff08"


def test_an_unknown_kind_is_refused_with_the_list():
    with pytest.raises(InputError, match="least-squares"):
        exercise_of_kind("lasso", 1)
