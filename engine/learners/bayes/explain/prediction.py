"""Why naive Bayes predicts what it does: prior × likelihoods, normalised.

Marks: "class" (its position in the model) and "likelihood" (input, class).
"""

import math
from functools import reduce
from operator import mul

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....core.probabilities import explain_probabilities
from ....explain.explanation import Explanation, Formula, compared
from ....explain.expression import Expression, Mark, Number, exp, ln, sum_of_rest, total
from ....explain.notation import percent
from ....picking import leading
from ..likelihoods import Bells, Counts
from ..model import BayesModel

_MOST_CLASSES = 4
_MOST_INPUTS = 5
_CALCULATOR_RANGE = 220.0  # ln of about 1e96: pocket calculators stop at 1e±99


def marked_class(mark: Mark | None) -> int | None:
    match mark:
        case Mark("class", int(label)) | Mark("likelihood", (_, int(label))):
            return label
    return None


def share_formula(model: BayesModel, source: int, label: int, level: int) -> Formula:
    counts, preparation = model.likelihoods[source], model.schema.preparation
    assert isinstance(counts, Counts)
    name = f"P({preparation.features[counts.column + level].name} | {model.class_name(label)})"
    row, alpha = counts.counts[label], Number(counts.alpha)
    work = (row[level] + alpha) / (row.sum() + alpha * len(row))
    rule = "(count + α) / (n + α · levels)"
    return Formula(name, counts.shares[label, level], rule, work, Mark("likelihood", (source, label)))


@roles.explain_prediction.register
def explain_prediction(model: BayesModel, prepared: Floats) -> Explanation:
    row = prepared[None]
    shares = model.compute(row)[0]
    scores = model.add_evidence(model.log_priors(1), row)[:, 0]
    labels = sorted(leading(scores, _MOST_CLASSES).tolist())
    logs = {i: part.log_likelihoods(row)[:, 0] for i, part in enumerate(model.likelihoods) if _is_used(part, prepared)}
    telling = sorted(sorted(logs, key=lambda i: -np.ptp(logs[i][labels]))[:_MOST_INPUTS])
    extreme = max(np.abs(values[labels]).max() for values in (scores, *logs.values())) > _CALCULATOR_RANGE
    in_logs = extreme or len(logs) > _MOST_INPUTS

    parts = {k: [_likelihood(model, i, k, prepared, logs[i][k], in_logs) for i in telling] for k in labels}
    lines = [part for label in labels for part in parts[label]]
    totals = []
    work: Expression | None
    for label in labels:
        name, mark = model.class_name(label), Mark("class", label)
        prior, factors = Number(model.priors[label], mark), [Number(part.result, part.mark) for part in parts[label]]
        if in_logs:
            if rest := [values[label] for i, values in logs.items() if i not in telling]:
                factors.append(sum_of_rest(math.fsum(rest), len(rest)))
            work = total([ln(prior), *factors], _MOST_INPUTS + 2)
            totals.append(Formula(f"s for {name}", scores[label], "ln prior + Σ ln likelihood", work, mark))
        else:
            work = reduce(mul, factors, prior) if factors else None
            totals.append(Formula(f"joint {name}", math.exp(scores[label]), work=work, mark=mark))
    lines += compared(totals)
    if in_logs:
        lines += explain_probabilities(scores, [model.class_name(k) for k in range(len(scores))])
    else:
        joints, posteriors = np.exp(scores), []
        for k in labels:
            work = Number(joints[k], Mark("class", k)) / Number(joints.sum(), remark="all joints")
            posteriors.append(Formula(f"P({model.class_name(k)})", shares[k], work=work, mark=Mark("class", k)))
        lines += compared(posteriors)

    answer = f"class {model.class_name(shares.argmax())}, with probability {percent(shares.max())}"
    if in_logs:
        sentence = f"Prior × likelihoods, worked as a sum s of logarithms and then normalised, gives {answer}."
    else:
        sentence = f"Each joint is prior × likelihoods. Their shares give {answer}."
    if any(isinstance(model.likelihoods[i], Bells) for i in telling):
        sentence += " A bell's height is exp(−½((x − μ) / σ)²) / (σ · √2π)."
    if len(logs) < len(model.likelihoods):
        sentence += " Constant inputs and unseen levels are left out."
    if len(labels) < len(scores):
        sentence += f" The {len(labels)} likeliest classes are shown."
    return Explanation(sentence, tuple(lines))


def _is_used(likelihood: Bells | Counts, prepared: Floats) -> bool:
    return not likelihood.constant if isinstance(likelihood, Bells) else bool(prepared[likelihood.columns].any())


def _likelihood(model: BayesModel, source: int, label: int, prepared: Floats, log: float, in_logs: bool) -> Formula:
    likelihood, mark = model.likelihoods[source], Mark("likelihood", (source, label))
    work: Expression
    if isinstance(likelihood, Counts):
        share = share_formula(model, source, label, int(prepared[likelihood.columns].argmax()))
        assert share.work is not None
        return Formula(f"ln {share.name}", log, work=ln(share.work), mark=mark) if in_logs else share
    name = f"p({model.schema.preparation.names[source]} | {model.class_name(label)})"
    deviation = Number(likelihood.deviations[label], mark)
    distance = (Number(prepared[likelihood.column]) - Number(likelihood.means[label], mark)) / deviation
    exponent, width = -0.5 * distance**2, deviation * math.sqrt(2 * math.pi)
    if not in_logs:
        return Formula(name, math.exp(log), work=exp(exponent) / width, mark=mark)
    work = exponent - ln(width)
    return Formula(f"ln {name}", log, work=work if log > -1e290 else None, mark=mark)
