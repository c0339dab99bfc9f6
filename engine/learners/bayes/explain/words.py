"""The multinomial and Bernoulli models in words and numbers: the step that learns a word, and a document's factors."""

from dataclasses import replace

import numpy as np

from ....arrays import Floats
from ....core.set_up import rows_table
from ....explain.expression import Expression, Mark, Number, ln
from ....explain.formula import Formula
from ....explain.notation import counted, figure, in_full, literal
from ....explain.sums import summed
from ....explain.working import Block, Details, Rule, Section
from ..algorithm import WordRun
from ..model import WordModel
from .class_tables import class_names, class_symbol, cross_table, each_class
from .factors import Factors, smoothed_share

_HIGHEST_POWER = 99


def _word(model: WordModel, word: int) -> str:
    return model.schema.preparation.features[word].name


def _share_rule(model: WordModel) -> tuple[str, str]:
    """With smoothing and without."""
    if model.words.bernoulli:
        return "(count + α) / (n + α · 2)", "count / n"
    return "(count + α) / (N + α · V)", "count / N"


def _definition(model: WordModel) -> list[Block]:
    words = model.words
    if words.bernoulli:
        meaning = "The class has n rows, and count of them have the word."
    else:
        meaning = (
            f"The class's rows hold N words in all, and count of those are this one. "
            f"The vocabulary has V = {counted(words.outcomes, 'word')}."
        )
    smoothed, plain = _share_rule(model)
    if not words.alpha:
        return [Rule(f"P(word | class) = {plain}"), meaning]
    return [Rule(f"P(word | class) = {smoothed}"), f"{meaning} The extra count is α = {in_full(words.alpha)}."]


def share_formula(model: WordModel, word: int, label: int) -> Formula:
    words, (smoothed, plain) = model.words, _share_rule(model)
    work = smoothed_share(words.counts[label, word], words.totals[label], words.alpha, words.outcomes)
    name = f"P({literal(_word(model, word))} | {class_symbol(model, label)})"
    rule = smoothed if words.alpha else plain
    return Formula(name, words.shares[label, word], rule, work, Mark("likelihood", (word, label)))


class WordStep:
    def __init__(self, run: WordRun, model: WordModel) -> None:
        self.run, self.model, self.source = run, model, model.learned - 1
        self.name = _word(model, self.source)
        if model.words.bernoulli:
            self.sentence = f"Each class counts its rows that have “{self.name}”, however often they have it."
        else:
            self.sentence = f"Each class counts how often “{self.name}” occurs, out of all the words in its rows."

    def short_form(self, labels: list[int]) -> list[Formula]:
        return [share_formula(self.model, self.source, label) for label in labels]

    def sections(self) -> list[Section]:
        run, model = self.run, self.model
        rows = rows_table(run, run.order, {"x": lambda position: run.prepared[position, self.source]}, inputs=False)
        counting: list[Block] = [
            f"Here x is how often a row has “{self.name}”.",
            Details("Each training row's class and x", lambda: [rows]),
            *each_class(model, "count", self._count),
            *each_class(model, "n" if model.words.bernoulli else "N", self._total),
        ]
        shares = each_class(model, "P(word | class)", lambda label: share_formula(model, self.source, label))
        return [Section("Count", counting), Section("Likelihoods", [*_definition(model), *shares])]

    def _count(self, label: int) -> Formula:
        words, rows = self.model.words, self.run.rows_of(label)
        amounts = self.run.prepared[rows, self.source]
        if words.bernoulli:
            amounts = (amounts > 0).astype(float)
        return Formula(
            f"count in {class_symbol(self.model, label)}",
            words.counts[label, self.source],
            "rows with x > 0" if words.bernoulli else "Σ x",
            summed(amounts, lambda i: self.run.row_mark(rows[i])),
            Mark("likelihood", (self.source, label)),
        )

    def _total(self, label: int) -> Formula:
        words, name, mark = self.model.words, class_symbol(self.model, label), Mark("class", label)
        if words.bernoulli:
            return Formula(f"n for {name}", words.totals[label], mark=mark, remark="its rows")
        work = summed(words.counts[label], lambda word: Mark("likelihood", (word, label)))
        return Formula(f"N for {name}", words.totals[label], "Σ every word's count", work, mark)


class WordFactors(Factors):
    """Bernoulli has a factor for every word. The multinomial has one for each word of the example, to its count."""

    what = "word"

    def __init__(self, model: WordModel, prepared: Floats) -> None:
        words, counts = model.words, prepared[: model.learned]
        self.model, self.has_negatives = model, bool((counts < 0).any())
        self.words = np.arange(len(counts)) if words.bernoulli else np.flatnonzero(counts > 0)
        self.present = counts[self.words] > 0
        self.powers = np.ones(len(self.words)) if words.bernoulli else counts[self.words]
        self.names = [
            _word(model, word) if present else f"no {_word(model, word)}"
            for word, present in zip(self.words.tolist(), self.present.tolist(), strict=True)
        ]
        self._shares = np.where(self.present, words.shares[:, self.words], words.absent_shares[:, self.words])
        with np.errstate(divide="ignore"):
            self.logs = self.powers * np.log(self._shares)
        self.multiplies = not (self.powers % 1).any() and float(self.powers.max(initial=0)) <= _HIGHEST_POWER

    def definitions(self) -> list[Block]:
        model, blocks = self.model, _definition(self.model)
        if model.words.bernoulli:
            blocks.append("A word that the example lacks is evidence too: its factor is 1 − P(word | class).")
        else:
            blocks.append("A word is a factor once for each time that the example has it. Other words play no part.")
        if self.has_negatives:
            blocks.append("A count below 0 is taken as 0.")
        if self.names:
            names = [_word(model, word) for word in self.words.tolist()]
            counts = model.words.counts[:, self.words]
            table = cross_table(("word", "class", "count"), names, class_names(model), lambda i, k: counts[k, i])
            blocks.append(Details("The counts from training", lambda: [table]))
        return blocks

    def likelihood(self, factor: int, label: int) -> Formula:
        share = share_formula(self.model, int(self.words[factor]), label)
        if self.present[factor]:
            return share
        assert share.work is not None
        name = f"P({literal(self.names[factor])} | {class_symbol(self.model, label)})"
        return Formula(name, self._shares[label, factor], work=1 - share.work, mark=share.mark)

    def log_likelihood(self, factor: int, label: int) -> Formula:
        line, power = super().log_likelihood(factor, label), self.powers[factor]
        if power == 1 or line.work is None:
            return line
        work = Number(power) * ln(self.likelihood(factor, label).work)
        return replace(line, name=f"{figure(power)} · {line.name}", work=work)

    def in_product(self, factor: int, label: int) -> Expression:
        return super().in_product(factor, label) ** int(self.powers[factor])
