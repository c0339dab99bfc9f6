"""The step that learns one input: a bell for each class, or each class's counts of the levels."""

from functools import partial

import numpy as np

from ....core.set_up import row_name, rows_table
from ....explain.expression import Expression, Mark, Number, sqrt, total
from ....explain.formula import Formula
from ....explain.notation import figure, literal
from ....explain.sums import shortened, summed
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable, on_request
from ....picking import leading
from ..algorithm import BayesRun
from ..likelihoods import Bells, Counts
from ..model import BayesModel
from .class_tables import MOST_COLUMNS, class_names, class_symbol, cross_table, each_class, each_class_and
from .factors import BELL_RULE, share_formula, share_rule

_MOST_SHARES = 12  # on the short card


class CountsStep:
    def __init__(self, run: BayesRun, model: BayesModel, counts: Counts) -> None:
        self.run, self.model, self.counts, self.source = run, model, counts, len(model.likelihoods) - 1
        self.name = model.schema.preparation.names[self.source]
        self.sentence = f"Each class counts its rows at each level of {self.name}."
        if counts.alpha:
            self.sentence += " Adding α keeps every level possible."

    def short_form(self, labels: list[int]) -> list[Formula]:
        levels = np.sort(leading(self.counts.counts.sum(axis=0), max(_MOST_SHARES // len(labels), 1))).tolist()
        return [self._share(level, label) for label in labels for level in levels]

    def sections(self) -> list[Section]:
        run, counts = self.run, self.counts
        levels = counts.level_names(run.schema.preparation)

        def level_of(position: int) -> Entry:
            return levels[counts.levels_of(run.prepared[position, None])[0]]

        def count(level: int, label: int) -> Entry:
            return counts.counts[label, level] if level < len(levels) else run.sizes[label]

        rows = rows_table(run, more={literal(self.name): level_of}, inputs=False)
        titles = literal(self.name), "class", "count"
        table = cross_table(titles, [*levels, "all rows, n"], class_names(self.model), count)
        shares = each_class_and(self.model, literal(self.name), levels, self._share)
        return [
            Section("Count", [Details(f"Each training row's class and {self.name}", lambda: [rows]), table]),
            Section("Likelihoods", [share_rule(counts.alpha), *shares]),
        ]

    def _share(self, level: int, label: int) -> Formula:
        return share_formula(self.model, self.source, label, level)


class BellsStep:
    def __init__(self, run: BayesRun, model: BayesModel, bells: Bells) -> None:
        self.run, self.model, self.bells, self.source = run, model, bells, len(model.likelihoods) - 1
        self.name, self.values = model.schema.preparation.names[self.source], run.prepared[:, bells.column]
        if bells.constant:
            self.sentence = f"{self.name} is {figure(bells.means[0])} in every training row, so it is left out."
        else:
            self.sentence = (
                f"Each class gets a bell along {self.name}, from the mean μ and deviation σ of its own rows."
            )

    def short_form(self, labels: list[int]) -> list[Formula]:
        if self.bells.constant:
            return []
        return [formula for label in labels for formula in (self._mean(label), self._deviation(label))]

    def sections(self) -> list[Section]:
        run, model, bells = self.run, self.model, self.bells
        rows = rows_table(run, run.order, {"x": lambda position: float(self.values[position])}, inputs=False)
        set_up: list[Block] = [
            f"Here x is {self.name}, and n is the number of training rows in a class.",
            Details("Each training row's class and x", lambda: [rows]),
        ]
        if bells.constant:
            return [Section("The values", [*set_up, "It is the same in every class, so it can favour none of them."])]

        def summary(label: int) -> Row:
            deviation = bells.deviations[label]
            cells = model.class_name(label), run.sizes[label], bells.means[label], deviation**2, deviation
            return Row(cells, self._mark(label))

        table = ValueTable(("class", "n", "μ", "σ²", "σ"), len(run.sizes), summary)
        return [
            Section("The values", set_up),
            Section("Means", each_class(model, "μ", self._mean)),
            Section("Deviations", [*self._smoothing(), *self._squares(), *each_class(model, "σ", self._deviation)]),
            Section("The bells", [BELL_RULE, table]),
        ]

    def _mark(self, label: int) -> Mark:
        return Mark("likelihood", (self.source, label))

    def _smoothing(self) -> list[Block]:
        if not self.bells.floor:
            return []
        work = Number(self.run.learner.var_smoothing) * float(self.values.var())
        remark = "added to each variance, so that no bell has width 0"
        return [Formula("ε", self.bells.floor**2, "smoothing · variance of all rows", work, remark=remark)]

    def _squares(self) -> list[Block]:
        def details() -> list[Block]:
            names = class_names(self.model)
            return [
                Details(f"The squares in class {name}", partial(self._squares_in, k)) for k, name in enumerate(names)
            ]

        return on_request("The squares in each class", details, len(self.run.sizes) <= MOST_COLUMNS)

    def _squares_in(self, label: int) -> list[Block]:
        rows = self.run.rows_of(label)
        values, mean = self.values[rows], self.bells.means[label]
        gaps = values - mean

        def row(i: int) -> Row:
            square = Formula("(x − μ)²", gaps[i] ** 2, work=(Number(values[i]) - mean) ** 2)
            return Row((row_name(self.run, rows[i]), values[i], gaps[i], square), self.run.row_mark(rows[i]))

        footer = Rule("Σ"), values.sum(), "", float(gaps @ gaps)
        return [ValueTable(("row", "x", "x − μ", "(x − μ)²"), len(rows), row, footer=footer)]

    def _mean(self, label: int) -> Formula:
        rows = self.run.rows_of(label)
        work = summed(self.values[rows], lambda i: self.run.row_mark(rows[i]), 5) / len(rows)
        name = f"μ for {class_symbol(self.model, label)}"
        return Formula(name, self.bells.means[label], "Σ x / n", work, self._mark(label))

    def _deviation(self, label: int) -> Formula:
        rows, mean = self.run.rows_of(label), Number(self.bells.means[label], self._mark(label))
        values = self.values[rows]
        gaps = values - mean.exact

        def square(i: int) -> Expression:
            return (Number(values[i], self.run.row_mark(rows[i])) - mean) ** 2

        squares = total(shortened(len(rows), 3, square, lambda i: gaps[i:] @ gaps[i:]))
        if self.run.learner.ddof and len(rows) > 1:  # a single row has no spread either way
            rule, variance = "Σ (x − μ)² / (n − 1)", squares / (Number(len(rows)) - 1)
        else:
            rule, variance = "Σ (x − μ)² / n", squares / len(rows)
        if self.bells.floor:
            rule, variance = f"{rule} + ε", variance + self.bells.floor**2
        name = f"σ for {class_symbol(self.model, label)}"
        return Formula(name, self.bells.deviations[label], f"√({rule})", sqrt(variance), self._mark(label))
