"""kNN in words and numbers: its steps, its rows in the Steps table, and its predictions."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...core import roles
from ...core.roles import Cell
from ...core.run import State
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number, absolute, largest, sqrt, total
from ...explain.notation import figure, subscript
from ...explain.sums import MOST_GAPS, products, shortened, squared_gaps, summed
from ...picking import leading
from .algorithm import KNNRun
from .model import TIE, KNNModel
from .search import lengths

_WORKED_DISTANCES = 3
_WORKED_CLASSES = 3


@roles.explain_step.register
def explain_step(run: KNNRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    model = run.model(after)
    if before is None:
        sentence = f"Nothing is trained: kNN only stores the points. With no neighbours, {_without_neighbours(model)}."
        return Explanation(sentence, _overall_formulas(model))
    position, keys, left_out = run.example
    keys, row = keys[: model.k], int(run.problem.rows[position])
    distance = _distance_formula(model, run.prepared[position], keys, model.k - 1)
    result = vote_sentence(model, keys)
    sentence = (
        f"Nothing is trained: each step only lets one more neighbour vote. For example, at point {row + 1}"
        f"{' (leaving it out)' if left_out else ''}, {result[0].lower()}{result[1:]}"
    )
    return Explanation(sentence, (distance, *_vote_formulas(model, keys)))


@roles.table_columns.register
def table_columns(run: KNNRun) -> Sequence[str]:
    result = ["y", "vote", "ŷ"] if run.problem.classes is None else ["class", "vote", "leader", "its share"]
    return ["for point", "neighbour", "distance", *result]


@roles.table_row.register
def table_row(run: KNNRun, before: State, after: State) -> Sequence[Cell]:
    model, index, rows = run.model(after), run.examples.index, run.problem.rows
    keys = run.example.keys[None, : model.k]
    newest, outputs = index.rows(keys)[0, -1], model.vote(keys)[0]
    target, vote = run.problem.target[newest], model.weights_of(keys)[0, -1]
    start = [str(rows[run.example.position] + 1), str(rows[newest] + 1), index.distances(keys)[0, -1]]
    if model.classes is None:
        return [*start, target, vote, outputs[0]]
    return [*start, model.class_name(target), vote, model.class_name(outputs.argmax()), outputs.max()]


@roles.explain_prediction.register
def explain_prediction(model: KNNModel, prepared: Floats) -> Explanation:
    if not model.k:
        return Explanation(
            f"No neighbour has been asked yet, so {_without_neighbours(model)}.", _overall_formulas(model)
        )
    keys = model.examples.index.nearest(prepared[None], model.k)[0]
    distances = [_distance_formula(model, prepared, keys, rank) for rank in range(min(model.k, _WORKED_DISTANCES))]
    return Explanation(
        vote_sentence(model, keys), (*compared(distances), *_vote_formulas(model, keys)), _marks(model, keys)
    )


def _without_neighbours(model: KNNModel) -> str:
    return f"the answer is the training {'mean' if model.classes is None else 'share of each class'} everywhere"


def _overall_formulas(model: KNNModel) -> tuple[Formula, ...]:
    target, overall = model.examples.target, model.overall()
    if model.classes is None:
        return (Formula("ŷ", overall[0], "Σ y / points", Number(target.sum()) / len(target)),)
    counts = np.bincount(target)
    return tuple(
        Formula(f"share of {model.class_name(c)}", overall[c], "", Number(counts[c]) / len(target))
        for c in leading(counts, _WORKED_CLASSES)
    )


def _marks(model: KNNModel, keys: Ints) -> tuple[Mark, ...]:
    return tuple(Mark("row", row) for row in model.examples.rows[model.examples.index.rows(keys)].tolist())


def _distance_formula(model: KNNModel, prepared: Floats, keys: Ints, rank: int) -> Formula:
    examples = model.examples
    position, (mark,) = examples.index.rows(keys)[rank], _marks(model, keys[rank : rank + 1])
    point, metric = examples.points[position], examples.metric
    if metric == "euclidean":
        work = sqrt(squared_gaps(point, prepared, mark))
    else:
        terms = shortened(
            len(point),
            MOST_GAPS,
            lambda i: absolute(Number(point[i], mark) - prepared[i]),
            lambda i: lengths(point[i:] - prepared[i:], metric),
        )
        work = total(terms) if metric == "manhattan" or len(terms) == 1 else largest(*terms)
    target = examples.target[position]
    what = f"y = {figure(target)}" if model.classes is None else f"class {model.class_name(target)}"
    remark = f"point {examples.rows[position] + 1}, {what}"
    return Formula(f"d{subscript(rank + 1)}", float(lengths(point - prepared, metric)), "", work, mark, remark)


def _vote_formulas(model: KNNModel, keys: Ints) -> list[Formula]:
    targets, marks = model.examples.target[model.examples.index.rows(keys)], _marks(model, keys)
    weights, outputs = model.weights_of(keys[None])[0], model.vote(keys[None])[0]
    lines = []
    if model.by_distance:
        exact = model.examples.index.distances(keys)[0] == 0
        rule = "the neighbours at distance 0" if exact else "Σ 1/d"
        lines.append(Formula("all votes", weights.sum(), rule, summed(weights, marks.__getitem__, 5)))
    if model.classes is None:
        if model.by_distance:
            rule, top = "Σ vote · y / all votes", products(weights, targets, marks.__getitem__, most=4)
        else:
            rule, top = "Σ y / k", summed(targets, marks.__getitem__)
        return [*lines, Formula("ŷ", outputs[0], rule, top / float(weights.sum()))]
    shares = []
    for c in leading(outputs, min(_WORKED_CLASSES, int(np.count_nonzero(outputs)))):
        own = [mark for mark, target in zip(marks, targets, strict=True) if target == c]
        votes = weights[targets == c]
        top = summed(votes, own.__getitem__, 4) if model.by_distance else Number(len(own))
        rule = "its votes / all votes" if model.by_distance else "its votes / k"
        share = float(votes.sum() / weights.sum())  # without the nudge that settles a tie
        shares.append(Formula(f"share of {model.class_name(c)}", share, rule, top / float(weights.sum())))
    return [*lines, *compared(shares)]


def vote_sentence(model: KNNModel, keys: Ints) -> str:
    outputs = model.vote(keys[None])[0]
    weighted = "weighted " if model.by_distance else ""
    nearest = "the nearest point" if model.k == 1 else f"the {model.k:,} nearest points"
    if model.classes is None:
        return f"The {weighted}mean of {nearest} is {figure(outputs[0])}."
    name = model.class_name(outputs.argmax())
    if np.count_nonzero(outputs >= outputs.max() - 4 * TIE) > 1:
        return f"The vote of {nearest} is tied, so it goes to the class with the nearer point: {name}."
    return f"Class {name} wins the {weighted}vote of {nearest}."
