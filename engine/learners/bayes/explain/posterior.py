"""The end of every prediction's working: from the classes' scores to their probabilities, and the answer."""

import numpy as np

from ....arrays import Floats
from ....explain.expression import MOST_TERMS, Expression, Mark, Number, exp, total
from ....explain.formula import Formula
from ....explain.notation import digits_apart, percent, series
from ....explain.sums import shortened, summed
from ....explain.working import Section
from ....picking import leading
from ..generative import GenerativeModel
from .class_tables import class_symbol, each_class

_LARGEST_WRITTEN = 1e6  # larger scores would need too many digits to show their differences
_MOST_CLASSES = 4  # on the short card


class Posterior:
    """Bayes' rule for one example. `symbol` is that of the scores, or None if the joints themselves are added up."""

    def __init__(self, model: GenerativeModel, scores: Floats, symbol: str | None) -> None:
        self.model, self.scores, self.symbol = model, scores, symbol
        self.shares = model.posteriors(scores[:, None])[0]
        self.winner = int(self.shares.argmax())
        self.all_ruled_out = bool(np.isneginf(scores.max()))
        if self.all_ruled_out:
            scores = np.log(model.priors)
        self.likeliest = leading(scores, _MOST_CLASSES).tolist()  # the classes on the short card
        self._digits = digits_apart(self.shares[self.likeliest])
        self._terms = np.exp(scores if symbol is None else scores - scores.max())

    @property
    def answer(self) -> str:
        """The first sentence of the short card."""
        name, share = self.model.class_name(self.winner), percent(self.shares[self.winner])
        if self.all_ruled_out:
            return f"Every class is ruled out by a likelihood of 0, so the priors alone answer: class {name} ({share})."
        return f"Class {name}, with probability {share}."

    @property
    def classes_shown(self) -> str:
        shown = len(self.likeliest)
        return f" The {shown} likeliest classes are shown." if shown < len(self.scores) else ""

    def probability(self, label: int) -> Formula:
        name, mark = f"P({class_symbol(self.model, label)} | x)", Mark("class", label)
        if self.all_ruled_out:
            return Formula(name, self.shares[label], mark=mark, remark="its prior", digits=self._digits)
        if self.symbol is None:
            work = Number(self._terms[label], mark) / Number(self._terms.sum(), remark="all joints")
        else:
            work = self._power(label) / self._terms.sum()
        return Formula(name, self.shares[label], work=work, mark=mark, digits=self._digits)

    def section(self) -> Section:
        probabilities = each_class(self.model, "P(class | x)", self.probability)
        if self.all_ruled_out:
            reason = "Every joint is 0, so their shares would be 0 / 0. The inputs cannot decide, and the priors do."
            return Section("Every class is ruled out", [reason, *probabilities, self._verdict()])
        if self.symbol is None:
            work = summed(self._terms, lambda label: Mark("class", label))
            whole = Formula("p(x)", self._terms.sum(), "Σ joint", work)
            return Section("Normalise", [whole, *probabilities, self._verdict()])
        terms = shortened(len(self._terms), MOST_TERMS, self._power, lambda label: self._terms[label:].sum())
        whole = Formula("Z", self._terms.sum(), f"Σ exp({self.symbol} − max {self.symbol})", total(terms))
        reason = f"Taking the largest {self.symbol} from each keeps the powers in range, and changes no probability."
        return Section("Normalise", [reason, whole, *probabilities, self._verdict()])

    def _power(self, label: int) -> Expression:
        if np.isneginf(self.scores[label]):
            return Number(0.0, Mark("class", label))
        if abs(self.scores.max()) > _LARGEST_WRITTEN:
            return exp(Number(self.scores[label] - self.scores.max(), Mark("class", label)))
        return exp(Number(self.scores[label], Mark("class", label)) - self.scores.max())

    def _verdict(self) -> str:
        name, best = self.model.class_name(self.winner), self.shares[self.winner]
        tied = [self.model.class_name(k) for k in self.likeliest if self.shares[k] >= best * (1 - 1e-12)]
        if len(tied) > 1:
            return f"{series(tied)} are equally likely, so the answer, {name}, is no better than a guess between them."
        return f"Class {name} is the likeliest, so it is the answer."
