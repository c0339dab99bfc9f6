"""The likelihoods that one example's joint is a product of."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ....arrays import Floats
from ....explain.expression import Expression, Mark, Number, exp, ln
from ....explain.formula import Formula
from ....explain.notation import in_full, literal
from ....explain.working import Block, Row, Rule, ValueTable
from ..likelihoods import Bells, Counts
from ..model import BayesModel
from .class_tables import class_symbol, left_out_note

BELL_RULE = Rule("p(x | class) = exp(−½ · ((x − μ) / σ)²) / (σ · √(2π))", "the height of the class's bell")


class Factors(ABC):
    """One example's likelihoods, with one factor for each input that counts."""

    names: Sequence[str]
    logs: Floats  # of the factors, shaped (classes, factors)
    what = "input"
    note = ""  # for the short card
    multiplies = True  # false if some factor can only be written as a logarithm

    @abstractmethod
    def definitions(self) -> list[Block]:
        """The rules that the likelihoods follow, and the learned values that they use."""

    @abstractmethod
    def likelihood(self, factor: int, label: int) -> Formula: ...

    def log_likelihood(self, factor: int, label: int) -> Formula:
        plain = self.likelihood(factor, label)
        if not plain.result:
            return Formula(f"ln {plain.name}", -math.inf, "ln 0", mark=plain.mark)
        return Formula(f"ln {plain.name}", self.logs[label, factor], work=ln(plain.work), mark=plain.mark)

    def in_product(self, factor: int, label: int) -> Expression:
        """The factor as the joint has it."""
        plain = self.likelihood(factor, label)
        return Number(plain.result, plain.mark)


def smoothed_share(count: float, total: float, alpha: float, outcomes: int) -> Expression:
    if not alpha:
        return Number(count) / total
    return (count + Number(alpha)) / (total + Number(alpha) * outcomes)


def _share_rule(alpha: float) -> str:
    return "(count + α) / (n + α · levels)" if alpha else "count / n"


def share_rule(alpha: float) -> Rule:
    meaning = "the class has n rows, and count of them have the level"
    return Rule(f"P(level | class) = {_share_rule(alpha)}", f"{meaning}; α = {in_full(alpha)}" if alpha else meaning)


def share_formula(model: BayesModel, source: int, label: int, level: int) -> Formula:
    counts, preparation = model.likelihoods[source], model.schema.preparation
    assert isinstance(counts, Counts)
    feature, row = f"{preparation.names[source]} = {counts.level_names(preparation)[level]}", counts.counts[label]
    return Formula(
        f"P({literal(feature)} | {class_symbol(model, label)})",
        counts.shares[label, level],
        _share_rule(counts.alpha),
        smoothed_share(row[level], row.sum(), counts.alpha, len(row)),
        Mark("likelihood", (source, label)),
    )


class InputFactors(Factors):
    """The height of a bell for each number, and a share of the class's rows for each category."""

    def __init__(self, model: BayesModel, prepared: Floats) -> None:
        self.model, self.prepared = model, prepared
        self.sources = [i for i, part in enumerate(model.likelihoods) if _is_used(part, prepared)]
        self.parts = [model.likelihoods[source] for source in self.sources]
        self.names = [model.schema.preparation.names[source] for source in self.sources]
        self.logs = np.empty((len(model.priors), len(self.parts)))
        for factor, part in enumerate(self.parts):
            self.logs[:, factor] = part.log_likelihoods(prepared[None])[:, 0]
        if len(self.parts) < len(model.likelihoods):
            self.note = " Constant inputs and unseen levels are left out."

    def definitions(self) -> list[Block]:
        model, classes = self.model, len(self.model.priors)
        bells = [(i, part) for i, part in zip(self.sources, self.parts, strict=True) if isinstance(part, Bells)]
        names = model.schema.preparation.names

        def row(place: int) -> Row:
            (source, part), label = bells[place // classes], place % classes
            cells = names[source], model.class_name(label), part.means[label], part.deviations[label]
            return Row(cells, Mark("likelihood", (source, label)))

        unused = [names[i] for i in sorted(set(range(len(model.likelihoods))) - set(self.sources))]
        blocks = left_out_note(unused, "A constant input or an unseen level favours no class.")
        if bells:
            learned = "Training found each class's mean μ and deviation σ along each number."
            blocks += [learned, ValueTable(("input", "class", "μ", "σ"), len(bells) * classes, row), BELL_RULE]
        if counts := next((part for part in self.parts if isinstance(part, Counts)), None):
            blocks.append(share_rule(counts.alpha))
        if any(
            isinstance(part, Counts) and part.binary and self.prepared[part.column] not in (0, 1) for part in self.parts
        ):
            blocks.append("An input that held only 0 and 1 in training is taken as 1 above 0.5, and else as 0.")
        return blocks

    def likelihood(self, factor: int, label: int) -> Formula:
        part = self.parts[factor]
        if isinstance(part, Counts):
            return share_formula(self.model, self.sources[factor], label, int(part.levels_of(self.prepared[None])[0]))
        name, exponent, width, mark = self._bell(part, factor, label)
        return Formula(name, math.exp(self.logs[label, factor]), work=exp(exponent) / width, mark=mark)

    def log_likelihood(self, factor: int, label: int) -> Formula:
        part, log = self.parts[factor], self.logs[label, factor]
        if isinstance(part, Counts):
            return super().log_likelihood(factor, label)
        name, exponent, width, mark = self._bell(part, factor, label)
        return Formula(f"ln {name}", log, work=exponent - ln(width) if log > -1e290 else None, mark=mark)

    def _bell(self, bells: Bells, factor: int, label: int) -> tuple[str, Expression, Expression, Mark]:
        """The name of a bell's height, its exponent, what it is divided by, and its mark."""
        mark = Mark("likelihood", (self.sources[factor], label))
        deviation = Number(bells.deviations[label], mark)
        distance = (Number(self.prepared[bells.column]) - Number(bells.means[label], mark)) / deviation
        name = f"p({literal(self.names[factor])} | {class_symbol(self.model, label)})"
        return name, -0.5 * distance**2, deviation * math.sqrt(2 * math.pi), mark


def _is_used(likelihood: Bells | Counts, prepared: Floats) -> bool:
    return not likelihood.constant if isinstance(likelihood, Bells) else likelihood.levels_of(prepared[None])[0] >= 0
