"""Why naive Bayes predicts what it does: prior × likelihoods, normalised."""

import math
from functools import reduce
from operator import mul

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.expression import MOST_TERMS, Mark, Number, exp, ln, total
from ....explain.formula import Formula
from ....explain.notation import digits_apart
from ....explain.sums import shortened
from ....explain.working import Block, Rule, Section
from ....picking import leading
from ..generative import GenerativeModel
from ..model import BayesModel, WordModel
from .class_tables import class_symbol, each_class, each_class_and
from .factors import Factors, InputFactors
from .posterior import Posterior
from .priors import priors_section
from .words import WordFactors

_MOST_FACTORS = 10  # in a product; more are added as logarithms
_MOST_ON_CARD = 7  # lines
_CALCULATOR_RANGE = 220.0  # ln of about 1e96: pocket calculators stop at 1e±99


@roles.explain_prediction.register
def explain_prediction(model: BayesModel, prepared: Floats) -> Explanation:
    return Joints(model, prepared, InputFactors(model, prepared)).explanation()


@roles.explain_prediction.register
def explain_document(model: WordModel, prepared: Floats) -> Explanation:
    return Joints(model, prepared, WordFactors(model, prepared)).explanation()


class Joints:
    """Each class's prior × likelihoods for one example: multiplied out if a calculator could, else as logarithms."""

    def __init__(self, model: GenerativeModel, prepared: Floats, factors: Factors) -> None:
        self.model, self.factors = model, factors
        self.scores = model.scores(prepared[None])[:, 0]
        sizes = np.abs(np.append(factors.logs, self.scores))
        in_range = sizes.max(where=np.isfinite(sizes), initial=0) <= _CALCULATOR_RANGE
        self.in_logs = not (factors.multiplies and in_range and len(factors.names) <= _MOST_FACTORS)
        self.posterior = Posterior(model, self.scores, "s" if self.in_logs else None)
        leaders = self.scores[self.posterior.likeliest]
        self._digits = digits_apart(leaders if self.in_logs else np.exp(leaders))
        self.factor = factors.log_likelihood if self.in_logs else factors.likelihood

    def explanation(self) -> Explanation:
        """The likelihoods that most part the two likeliest classes, then the joints, and the answer."""
        posterior, labels = self.posterior, sorted(self.posterior.likeliest)
        rivals = sorted(posterior.likeliest[:2])
        room = (_MOST_ON_CARD - len(labels) - 1) // 2
        gaps = np.ptp(np.maximum(self.factors.logs[rivals], -1e300), axis=0)
        telling = np.sort(leading(gaps, room)).tolist()
        formulas = (
            *(self.factor(factor, label) for label in rivals for factor in telling),
            *map(self._log_joint if self.in_logs else self._joint, labels),
            posterior.probability(posterior.winner),
        )
        if posterior.all_ruled_out:
            method = " Raise α above 0 to let the inputs decide."
        elif self.in_logs:
            method = " Prior × likelihoods is worked as a sum s of logarithms, and then normalised."
        else:
            method = " That is its share of the joints, each of which is prior × likelihoods."
        sentence = posterior.answer + method + self.factors.note + posterior.classes_shown
        return Explanation(sentence, formulas, sections=self._sections)

    def _sections(self) -> list[Section]:
        model, factors = self.model, self.factors
        likelihoods = factors.definitions()
        if self.in_logs and factors.names:
            likelihoods.append("Their product is too long or too small for a calculator, so each is given as its ln.")
        likelihoods += each_class_and(model, factors.what, factors.names, self.factor)
        joints: list[Block]
        if self.in_logs:
            joints = [Rule("s = ln P(class) + Σ ln likelihood"), *each_class(model, "s", self._log_joint)]
            if self.scores.min() >= -_CALCULATOR_RANGE and self.scores.max() <= _CALCULATOR_RANGE:
                joints += each_class(model, "joint", self._joint)
        else:
            rule = Rule("joint = P(class) · Π likelihood", "the inputs are taken to be independent within a class")
            joints = [rule, *each_class(model, "joint", self._joint)]
        return [
            priors_section(model),
            Section("Likelihoods", likelihoods),
            Section("Prior × likelihoods", joints),
            self.posterior.section(),
        ]

    def _joint(self, label: int) -> Formula:
        name, mark = f"joint {class_symbol(self.model, label)}", Mark("class", label)
        if self.in_logs:
            return Formula(name, math.exp(self.scores[label]), "exp(s)", exp(self.scores[label]), mark)
        terms = [self.factors.in_product(factor, label) for factor in range(len(self.factors.names))]
        work = reduce(mul, terms, Number(self.model.priors[label], mark)) if terms else None
        return Formula(name, math.exp(self.scores[label]), work=work, mark=mark, digits=self._digits)

    def _log_joint(self, label: int) -> Formula:
        name, mark, logs = f"s for {class_symbol(self.model, label)}", Mark("class", label), self.factors.logs[label]
        if np.isneginf(self.scores[label]):
            cause = self.factors.names[logs.argmin()]
            return Formula(name, -math.inf, mark=mark, remark=f"ruled out: the likelihood of {cause} is 0")
        terms = shortened(
            len(logs), MOST_TERMS - 1, lambda i: Number(logs[i], self.factor(i, label).mark), lambda i: logs[i:].sum()
        )
        work = total([ln(Number(self.model.priors[label], mark)), *terms])
        return Formula(name, self.scores[label], work=work, mark=mark, digits=self._digits)
