"""The working of a logistic regression's summary: each row's variance, the standard errors, tests and deviance."""

import numpy as np

from ....core.heads import sigmoid
from ....explain.explanation import Explanation
from ....explain.expression import Mark, Number, exp, ln, sqrt
from ....explain.formula import Formula
from ....explain.sums import summed
from ....explain.working import Entry, Rule, Section
from ...linear.uncertainty.explain import COEFFICIENT, SENTENCE, TableWorking
from ...linear.uncertainty.inference import Inference
from ...linear.uncertainty.summary import LogisticSummary


def explain_summary(inference: Inference[LogisticSummary], focus: Mark | None = None) -> Explanation:
    return Explanation(SENTENCE, sections=lambda: _sections(inference, focus))


def _sections(inference: Inference[LogisticSummary], focus: Mark | None) -> list[Section]:
    working, summary, y = TableWorking(inference, focus), inference.summary, inference.problem.target
    scores = inference.design.q @ inference.weights
    variances, inverse = sigmoid(scores) * sigmoid(-scores), working.inverse(inference.root)
    logs = -np.logaddexp(0, np.where(y, -scores, scores))

    def cells(at: int) -> list[Entry]:
        s = scores[at]
        p = Formula("π", float(sigmoid(s[None])[0]), "1 / (1 + exp(−s))", 1 / (1 + exp(-s)))
        v = Formula("v", variances[at], "π · (1 − π)", Number(p.result) * (1 - Number(p.result)))
        own = ln(p.result) if y[at] else ln(1 - Number(p.result))
        if abs(s) > 15:  # π is then too near 0 or 1 for a calculator
            return [float(y[at]), working.score("s", at, s), p.result, v.result, logs[at]]
        return [float(y[at]), working.score("s", at, s), p, v, Formula("L", logs[at], work=own)]

    def error(j: int) -> Formula:
        name, rule = working.error_name(j), f"√(C_({j},{j}))"
        return Formula(name, summary.standard_errors[j], rule, sqrt(inverse[j, j]), Mark(COEFFICIENT, j))

    zeros, ones = (Number(count) for count in np.bincount(y).tolist())
    null = -2 * (ones * ln(ones / summary.rows) + zeros * ln(zeros / summary.rows))
    return [
        working.set_up(f"y is 1 for the class “{summary.positive}”, and 0 for the other."),
        Section(
            "Each row's probability",
            [
                Rule(f"s = Σ {working.letter} · x", "the log odds"),
                Rule("π = 1 / (1 + exp(−s))", "the probability that y is 1"),
                Rule("v = π · (1 − π)", "the variance of y; these make the diagonal of V"),
                Rule("L = y · ln(π) + (1 − y) · ln(1 − π)", "the log-likelihood"),
                working.rows_table(("y", "s", "π", "v", "L"), cells),
            ],
        ),
        Section(
            "Standard errors", [*working.matrix_blocks(inverse, variances), *working.errors_blocks(inverse, error)]
        ),
        *working.test_sections("the standard normal distribution, nearly enough if there are many rows"),
        Section(
            "The whole fit",
            [
                Formula("deviance", summary.deviance, "−2 · ΣL", -2 * summed(logs, working.row_mark)),
                "With the intercept alone, π is m₁ / m, where m₁ rows have y = 1 and m₀ rows have y = 0.",
                Formula("null deviance", summary.null_deviance, "−2 · (m₁ · ln(m₁ / m) + m₀ · ln(m₀ / m))", null),
            ],
        ),
        Section(
            "The band",
            [
                Rule("s ± z_crit · √(x · C · xᵀ)", "the confidence interval of the log odds at any x"),
                "The boundary might pass wherever that interval holds 0.",
            ],
        ),
    ]
