"""The working of the scores: each from its confusion matrix, or from its sums of squares."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..core.model import ProbabilityModel
from ..evaluation.assessment import ScoredRows
from ..evaluation.predictions import Predictions
from ..evaluation.scores import class_ratios, classes_seen, log_loss, true_class_probabilities, value_scores
from ..evaluation.scoring import ACCURACY, BALANCED_ACCURACY, F1, PRECISION, RECALL, ROC_AUC, Scoring, class_rankings
from ..explain.explanation import Explanation
from ..explain.expression import MOST_TERMS, Expression, Mark, Number, absolute, ln, sqrt, total
from ..explain.formula import Formula
from ..explain.notation import counted, literal
from ..explain.sums import shortened, summed
from ..explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable
from ..playback.frames import Scene
from .judging import Confusion, confusions

_SIDES = ("Training", "Test")
_MOST_CLASSES_ACROSS = 10
_RULES = {PRECISION: "TP / (TP + FP)", RECALL: "TP / (TP + FN)", F1: "2 · TP / (2 · TP + FP + FN)"}


def explain_scores(scene: Scene) -> Explanation:
    """The scores of Judge, for the training rows and then for the test rows."""
    sides = scene.assessment.train, scene.assessment.test

    def sections() -> list[Section]:
        found, matrices = [], confusions(scene)
        for number, side in enumerate(sides):
            if len(side.rows):
                parts = _class_sections(scene, number, side, matrices[number]) if matrices else _value_sections(side)
                found += [Section(f"{_SIDES[number]} rows: {title}", blocks) for title, blocks in parts]
        return found

    rows = [counted(len(side.rows), f"{name.lower()} row") for name, side in zip(_SIDES, sides, strict=True)]
    scored = " and ".join(rows) if len(sides[1].rows) else f"{rows[0]}. There are no test rows"
    return Explanation(f"The model at the playhead is scored on {scored}.", sections=sections)


def _row_mark(side: ScoredRows, at: int) -> Mark:
    return Mark("row", int(side.rows[at]))


def _class_sections(scene: Scene, number: int, side: ScoredRows, found: Confusion) -> list[Section]:
    names, counts, given = scene.dataset.classes or (), found.counts, side.predictions
    right = summed(counts.diagonal().astype(float), lambda i: Mark("confusion", (number, i, i)))
    matrix: list[Block] = [
        "Each row is an actual class, and each column counts the rows that are predicted to be one class.",
        _matrix(names, counts, number),
        Formula("accuracy", ACCURACY.value(given), "right / all", right / len(side.rows)),
    ]
    scores = _averaged(names, counts, given) if given.positive is None else _of_one_class(names, counts, given, number)
    sections = [Section("the confusion matrix", matrix), Section("precision, recall and F1", scores)]
    if side.scoring is BALANCED_ACCURACY:
        sections.append(Section(side.scoring.name, _balanced_accuracy(names, counts, side.score)))
    if side.scoring is ROC_AUC:
        sections.append(Section(side.scoring.name, _roc_auc(names, side)))
    if isinstance(scene.step.model, ProbabilityModel):
        sections.append(Section("log loss", _log_loss(side, names, found.actual)))
    return sections


def _matrix(names: Sequence[str], counts: Ints, side: int) -> ValueTable:
    if len(names) > _MOST_CLASSES_ACROSS:
        cells = np.argwhere(counts).tolist()

        def cell(at: int) -> Row:
            actual, predicted = cells[at]
            mark = Mark("confusion", (side, actual, predicted))
            return Row((names[actual], names[predicted], float(counts[actual, predicted])), mark)

        return ValueTable(("actual", "predicted", "rows"), len(cells), cell)

    def row(actual: int) -> Row:
        cells = [
            Formula("rows", float(count), mark=Mark("confusion", (side, actual, predicted)))
            for predicted, count in enumerate(counts[actual])
        ]
        return Row((names[actual], *cells, float(counts[actual].sum())))

    footer: list[Entry] = ["all", *map(float, counts.sum(axis=0)), float(counts.sum())]
    return ValueTable(("actual", *map(literal, names), "all"), len(names), row, footer=footer)


def _outcomes(counts: Ints, of: int) -> tuple[int, int, int]:
    """A class's true positives, false positives and false negatives."""
    right = int(counts[of, of])
    return right, int(counts[:, of].sum()) - right, int(counts[of].sum()) - right


def _ratios(counts: Ints, of: int) -> dict[Scoring, Formula]:
    """A class's precision, recall and F1."""
    outcomes = _outcomes(counts, of)
    (tp, fp, fn), (right, false, missed), ratios = map(Number, outcomes), outcomes, class_ratios(counts)

    def formula(score: Scoring, work: Expression, below: int) -> Formula:
        name, value = literal(score.name), float(ratios[score.name][of])
        if below:
            return Formula(name, value, _RULES[score], work)
        return Formula(name, value, remark=f"{_RULES[score]} is 0 / 0, which counts as 0")

    return {
        PRECISION: formula(PRECISION, tp / (tp + fp), right + false),
        RECALL: formula(RECALL, tp / (tp + fn), right + missed),
        F1: formula(F1, 2 * tp / (2 * tp + fp + fn), sum(outcomes)),
    }


def _of_one_class(names: Sequence[str], counts: Ints, given: Predictions, side: int) -> list[Block]:
    positive = given.positive
    assert positive is not None
    name, (tp, fp, fn), other = names[positive], _outcomes(counts, positive), 1 - positive

    def mark(actual: int, predicted: int) -> Mark | None:
        return Mark("confusion", (side, actual, predicted)) if len(names) == 2 else None

    blocks: list[Block] = [
        f"The positive class is {name}.",
        Formula("TP", tp, mark=mark(positive, positive), remark="true positives: positive, and predicted to be"),
        Formula("FP", fp, mark=mark(other, positive), remark="false positives: predicted to be positive, but not"),
        Formula("FN", fn, mark=mark(positive, other), remark="false negatives: positive, but not predicted to be"),
    ]
    for score, formula in _ratios(counts, positive).items():
        found = score.measure(given)
        blocks.append(f"There is no {score.name}, as {found.reason}." if found.value is None else formula)
    return blocks


def _averaged(names: Sequence[str], counts: Ints, given: Predictions) -> list[Block]:
    seen = classes_seen(counts).tolist()
    ratios = [_ratios(counts, of) for of in seen]

    def row(at: int) -> Row:
        return Row((names[seen[at]], *map(float, _outcomes(counts, seen[at])), *ratios[at].values()))

    blocks: list[Block] = [
        "Each class in turn is the positive one. TP counts its rows that are found, FN those that are missed, and FP "
        "the other rows that are taken for it. A score is the mean over these classes, and 0 / 0 counts as 0.",
        ValueTable(("class", "TP", "FP", "FN", *(literal(score.name) for score in _RULES)), len(seen), row),
    ]
    for score in _RULES:
        mean = total([each[score].result for each in ratios]) / len(ratios)
        blocks.append(Formula(literal(score.name), score.value(given), work=mean))
    return blocks


def _balanced_accuracy(names: Sequence[str], counts: Ints, score: float) -> list[Block]:
    present = np.flatnonzero(counts.sum(axis=1)).tolist()
    formulas = [_ratios(counts, of)[RECALL] for of in present]

    def row(at: int) -> Row:
        found, _, missed = _outcomes(counts, present[at])
        return Row((names[present[at]], float(found), float(missed), formulas[at]))

    mean = summed(np.array([each.result for each in formulas])) / len(present)
    return [
        "This is the mean of the classes' recalls. TP counts a class's rows that are found, and FN those that are not.",
        ValueTable(("class", "TP", "FN", literal("recall")), len(present), row),
        Formula(literal(BALANCED_ACCURACY.name), score, work=mean),
    ]


def _roc_auc(names: Sequence[str], side: ScoredRows) -> list[Block]:
    rankings = list(class_rankings(side.predictions).items())
    if not rankings:
        return [f"There is no ROC AUC, as {side.why_no_score}."]

    def row(at: int) -> Row:
        of, ranking = rankings[at]
        (ahead, tied), p, n = ranking.pairs, float(ranking.hits[-1]), float(ranking.false_alarms[-1])
        work = (Number(ahead) + Number(tied) / 2) / (Number(p) * n)
        area = Formula("AUC", ranking.area, "(ahead + tied / 2) / (P · N)", work)
        return Row((names[of], p, n, float(ahead), float(tied), area))

    blocks: list[Block] = [
        "Each of a class's P rows is paired with each of the N other rows. A pair is ahead if the model gives the "
        "class a higher output in the class's own row, and tied if the two outputs are equal.",
        ValueTable(("class", "P", "N", "ahead", "tied", "AUC"), len(rankings), row),
    ]
    if len(rankings) > 1:
        mean = summed(np.array([ranking.area for _, ranking in rankings])) / len(rankings)
        blocks.append(Formula(literal(ROC_AUC.name), side.score, work=mean))
    return blocks


def _log_loss(side: ScoredRows, names: Sequence[str], actual: Ints) -> list[Block]:
    given = true_class_probabilities(side.outputs, side.target)
    losses, count = -np.log(given), len(given)

    def row(at: int) -> Row:
        loss = Formula("loss", losses[at], "ln(1 / p)", ln(Number(1.0) / given[at]))
        return Row((f"{side.rows[at] + 1:,}", names[actual[at]], float(given[at]), loss), _row_mark(side, at))

    mean = summed(losses, lambda at: _row_mark(side, at)) / count
    return [
        Rule("loss = −ln(p) = ln(1 / p)", "where p is the probability that the model gives a row's true class"),
        Details("The loss of each row", lambda: [ValueTable(("row", "class", "p", "loss"), count, row)]),
        Formula("log loss", log_loss(side.outputs, side.target).value or 0.0, "Σ loss / m", mean),
    ]


def _value_sections(side: ScoredRows) -> list[Section]:
    y, predicted, sums, m = side.target, side.outputs[:, 0], side.sums, len(side.rows)
    errors, means = y - predicted, np.full(m, sums.mean)

    def sum_of_gaps(left: Floats, right: Floats, squared: bool = True) -> Expression:
        def term(at: int) -> Expression:
            gap = Number(left[at], _row_mark(side, at)) - right[at]
            return gap**2 if squared else absolute(gap)

        sizes = np.abs(left - right) ** (2 if squared else 1)
        return total(shortened(m, MOST_TERMS - 2, term, lambda at: sizes[at:].sum()))

    def row(at: int) -> Row:
        error = Formula("y − ŷ", errors[at], work=Number(y[at]) - predicted[at])
        cells = f"{side.rows[at] + 1:,}", float(y[at]), float(predicted[at]), error, float(errors[at] ** 2)
        return Row(cells, _row_mark(side, at))

    values = {name: score.value or 0.0 for name, score in value_scores(y, predicted).items()}
    sse = Number(sums.sse)
    totals: list[Block] = [
        ValueTable(("row", "y", "ŷ", "y − ŷ", "(y − ŷ)²"), m, row, footer=("sum", "", "", "", sums.sse)),
        Formula("m", m, remark="the number of rows"),
        Formula("ȳ", sums.mean, "Σy / m", summed(y, lambda at: _row_mark(side, at)) / m),
        Formula("SSE", sums.sse, "Σ(y − ŷ)²", sum_of_gaps(y, predicted)),
        Formula("SSR", sums.ssr, "Σ(ŷ − ȳ)²", sum_of_gaps(predicted, means)),
        Formula("SST", sums.sst, "Σ(y − ȳ)²", sum_of_gaps(y, means)),
    ]
    scores: list[Block] = [
        "There is no R², as y does not vary."
        if sums.r2 is None
        else Formula("R²", sums.r2, "1 − SSE / SST", 1 - sse / sums.sst),
        Formula("RMSE", values["RMSE"], "√(SSE / m)", sqrt(sse / m)),
        Formula("MAE", values["MAE"], "Σ abs(y − ŷ) / m", sum_of_gaps(y, predicted, squared=False) / m),
        Formula("half MSE", values["half MSE"], "SSE / (2 · m)", sse / (2 * Number(m))),
    ]
    return [Section("the sums of squares", totals), Section("the scores", scores)]
