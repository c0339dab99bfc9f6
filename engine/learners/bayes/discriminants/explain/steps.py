"""The steps of a discriminant run: the priors, the means, and the covariances."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .....arrays import Floats
from .....core import roles
from .....core.run import State
from .....explain.explanation import Explanation
from .....explain.expression import Expression, Mark, Number, total
from .....explain.formula import Formula
from .....explain.notation import counted, figure, in_full, literal
from .....explain.sums import shortened, summed
from .....explain.working import Block, Rule, Section, on_request
from ...explain.class_tables import MOST_LINES, class_names, class_symbol, cross_table, each_class_and
from ...explain.priors import card_classes, classes_shown, explain_opening_step, rows_section, sizes_table
from ..algorithm import MEANS, WIDENING, DiscriminantRun
from ..model import DiscriminantModel
from . import scores
from .scores import SIGMA

_MOST_ON_CARD = 9
_MOST_WORKED_INPUTS = 3  # with more, a matrix's entries are only in its table


@roles.explain_step.register
def explain_step(run: DiscriminantRun, before: State | None, state: State, focus: Mark | None) -> Explanation:
    if state.index < MEANS:
        return explain_opening_step(run, state, focus)
    model, labels = run.model(state), card_classes(run.problem.class_count, focus)
    return _explain_means(run, model, labels) if state.index == MEANS else CovarianceStep(run, model).explain(labels)


def _explain_means(run: DiscriminantRun, model: DiscriminantModel, labels: list[int]) -> Explanation:
    names, features = scores.input_names(model), run.schema.preparation.features

    def mean(column: int, label: int) -> Formula:
        rows = run.rows_of(label)
        work = summed(run.prepared[rows, column], lambda i: run.row_mark(rows[i]), 5) / len(rows)
        name = f"μ({literal(names[column])}) for {class_symbol(model, label)}"
        return Formula(
            name, run.means[label, column], "Σ x / n", work, Mark("likelihood", (features[column].source, label))
        )

    def sections() -> list[Section]:
        borrowed = cross_table(("input", "", ""), names, ["variance of all rows"], lambda i, _: run.overall[i, i])
        meanwhile = "Until the next step, every class borrows each input's overall variance, with no tilt."
        return [
            rows_section(run),
            Section("Means", [sizes_table(run), *each_class_and(model, "μ", names, mean)]),
            Section("Meanwhile", [meanwhile, borrowed]),
        ]

    sentence = "Each class's mean μ is the centre of its ellipse. The ellipses' shape is not learned yet."
    columns = range(min(len(names), max(_MOST_ON_CARD // len(labels), 1)))
    formulas = tuple(mean(column, label) for label in labels for column in columns)
    return Explanation(sentence + classes_shown(labels, len(run.sizes)), formulas, sections=sections)


def why_singular(run: DiscriminantRun) -> str:
    """A sentence on the first covariance that has no inverse."""
    matrix, pools, inputs = run.covariances.singular[0], run.learner.pools, len(run.varying)
    assert run.problem.classes is not None
    whose = "The shared covariance" if pools else f"The covariance of class {run.problem.classes[matrix]}"
    rows, means = (len(run.problem), len(run.sizes)) if pools else (int(run.sizes[matrix]), 1)
    flat = [column for column in run.varying if not run.products[matrix, column, column]]
    if rows - means < inputs and (rows == means or not flat):
        cause = f"{counted(rows, 'row')} cannot show a spread in {counted(inputs, 'direction')}"
    elif flat:
        cause = (
            f"{run.schema.preparation.features[flat[0]].name} does not vary within {'any' if pools else 'that'} class"
        )
    else:
        cause = f"within {'each' if pools else 'that'} class, some inputs fix another exactly"
    return f"{whose} is singular, so it has no inverse: {cause}."


class CovarianceStep:
    """A matrix is a class's position, or 0 for the one that LDA shares."""

    def __init__(self, run: DiscriminantRun, model: DiscriminantModel) -> None:
        self.run, self.model, self.found, self.pools = run, model, run.covariances, run.learner.pools
        self.names = scores.input_names(model)
        self.measured = "C" if run.learner.shrinkage else SIGMA  # Σ is always what the model uses

    def explain(self, labels: list[int]) -> Explanation:
        run, matrices = self.run, [0] if self.pools else labels
        pairs = scores.input_pairs(min(len(self.names), 2))[: max(_MOST_ON_CARD // len(matrices), 1)]
        entry = self._shrunk if run.learner.shrinkage else self._covariance
        formulas = [entry(matrix, i, j) for matrix in matrices for i, j in pairs]
        if self.pools:
            sentence = "The classes pool their spread into one covariance Σ, so the boundaries are straight."
        else:
            sentence = "Each class gets its own covariance Σ, so the boundaries can curve."
            sentence += classes_shown(labels, len(run.sizes))
        if run.learner.shrinkage:
            sentence += f" It is the measured C, shrunk {in_full(run.learner.shrinkage)} of the way to a round one."
        if self.found.singular:
            sentence += " " + why_singular(run)
        if self._has_boundary and len(self.model.columns) == 1:
            formulas += scores.boundary_formulas(self.model)
        return Explanation(sentence, tuple(formulas), sections=self._sections)

    @property
    def _has_boundary(self) -> bool:
        return self.pools and len(self.run.sizes) == 2

    def _sections(self) -> list[Section]:
        run, model = self.run, self.model
        means = cross_table(("μ", "class", "mean"), self.names, class_names(model), lambda i, k: run.means[k, i])
        rule = Rule("Sᵢⱼ = Σ (xᵢ − μᵢ) · (xⱼ − μⱼ)", "over the rows of one class")
        sections = [
            Section("Rows and means", [sizes_table(run), means]),
            Section("Sums of products", [rule, *self._each_class(lambda k: self._entries("S", self._products, k))]),
            Section(
                "Covariance",
                [self._rule(), *self._each_matrix(lambda k: self._entries(self.measured, self._covariance, k))],
            ),
            Section("Shrinkage", self._shrinkage() if run.learner.shrinkage else []),
            Section("A singular covariance", self._widening() if self.found.singular else []),
            Section(
                "Inverse", [*scores.left_out(model), *self._each_matrix(lambda k: scores.inverse_blocks(model, k))]
            ),
        ]
        if not self.pools:
            rule = Rule(f"δ = ln P(class) − ½ · ln det {SIGMA} − ½ · (x − μ)^T {SIGMA}⁻¹ (x − μ)", "the largest wins")
            return [*sections, Section("The scores", [rule])]
        sections.append(Section("The scores", scores.linear_blocks(model)))
        if self._has_boundary:
            earlier, later = class_names(model)
            terms = scores.boundary_formulas(model)
            rule = Rule("Δw · x + Δb = 0", f"where the scores are equal; Δ is {later}'s value less {earlier}'s")
            folded = on_request("Its terms", lambda: terms, len(terms) <= MOST_LINES)
            sections.append(Section("The boundary", [rule, *folded]))
        return sections

    def _each_class(self, blocks: Callable[[int], list[Block]]) -> list[Block]:
        return scores.for_each_class(self.model, blocks)

    def _each_matrix(self, blocks: Callable[[int], list[Block]]) -> list[Block]:
        return blocks(0) if self.pools else self._each_class(blocks)

    def _entries(self, symbol: str, formula: Callable[[int, int, int], Formula], matrix: int) -> list[Block]:
        """A matrix is symmetric, so each pair of inputs is worked once."""
        if len(self.names) <= _MOST_WORKED_INPUTS:
            return [formula(matrix, i, j) for i, j in scores.input_pairs(len(self.names))]
        return [scores.matrix_table(symbol, self.names, partial(formula, matrix))]

    def _name(self, symbol: str, i: int, j: int, label: int | None) -> str:
        whose = "" if label is None else f" for {class_symbol(self.model, label)}"
        return f"{symbol}({literal(self.names[i])}, {literal(self.names[j])}){whose}"

    def _gaps(self, label: int, column: int) -> Floats:
        return self.run.prepared[self.run.rows_of(label), column] - self.run.means[label, column]

    def _sum_of_products(self, label: int, i: int, j: int) -> float:
        """LDA keeps only the pooled sums, so a class's part is added up again."""
        return float(self._gaps(label, i) @ self._gaps(label, j) if self.pools else self.run.products[label, i, j])

    def _products(self, label: int, i: int, j: int) -> Formula:
        run, rows = self.run, self.run.rows_of(label)

        def term(place: int) -> Expression:
            mark = run.row_mark(rows[place])
            one, other = (Number(run.prepared[rows[place], c], mark) - run.means[label, c] for c in (i, j))
            return one**2 if i == j else one * other

        terms = shortened(len(rows), 3, term, lambda at: self._gaps(label, i)[at:] @ self._gaps(label, j)[at:])
        return Formula(
            self._name("S", i, j, label),
            self._sum_of_products(label, i, j),
            work=total(terms),
            mark=Mark("class", label),
        )

    def _divisor(self, matrix: int) -> tuple[str, Expression]:
        run = self.run
        symbol, rows, means = ("m", len(run.problem), len(run.sizes)) if self.pools else ("n", run.sizes[matrix], 1)
        if not run.learner.ddof or rows == means:
            return symbol, Number(run.divisors[matrix])
        return "(m − K)" if self.pools else "(n − 1)", Number(rows) - means

    def _rule(self) -> Rule:
        if self.pools:
            return Rule(f"{self.measured} = (S₁ + … + S_K) / {self._divisor(0)[0]}", "the K classes have m rows in all")
        return Rule(f"{self.measured} = S / {'(n − 1)' if self.run.learner.ddof else 'n'}", "the class has n rows")

    def _covariance(self, matrix: int, i: int, j: int) -> Formula:
        (symbol, divisor), result = self._divisor(matrix), self.found.measured[matrix, i, j]
        if not self.pools:
            work = Number(self.run.products[matrix, i, j]) / divisor
            return Formula(
                self._name(self.measured, i, j, matrix), result, f"S / {symbol}", work, Mark("class", matrix)
            )
        parts = np.array([self._sum_of_products(label, i, j) for label in range(len(self.run.sizes))])
        work = summed(parts, lambda label: Mark("class", label)) / divisor
        return Formula(self._name(self.measured, i, j, None), result, f"pooled S / {symbol}", work)

    def _shrunk(self, matrix: int, i: int, j: int) -> Formula:
        learner, found = self.run.learner, self.found
        work = (1 - Number(learner.shrinkage)) * found.measured[matrix, i, j]
        if i == j:
            target = Number(learner.shrinkage) * found.levels[matrix]
            work += target * self.run.variances[i] if learner.scaled_shrinkage else target
        label, mark = (None, None) if self.pools else (matrix, Mark("class", matrix))
        return Formula(self._name(SIGMA, i, j, label), found.shrunk[matrix, i, j], work=work, mark=mark)

    def _shrinkage(self) -> list[Block]:
        run, found, share = self.run, self.found, self.run.learner.shrinkage
        units, scaled = run.unit_variances, run.learner.scaled_shrinkage

        def blocks(matrix: int) -> list[Block]:
            variances = found.measured[matrix].diagonal()
            if not variances.any():
                level = Formula(
                    "ν", found.levels[matrix], remark="with no spread of its own, it takes that of all rows"
                )
            else:
                rule = "mean of (Cᵢᵢ / Dᵢᵢ)" if scaled else "mean of Cᵢᵢ"
                level = Formula("ν", found.levels[matrix], rule, summed(variances / units) / len(units))
            return [level, *self._entries(SIGMA, self._shrunk, matrix)]

        opening: list[Block] = [
            Rule(f"{SIGMA} = (1 − s) · C + s · ν · {'D' if scaled else 'I'}", f"s = {in_full(share)}")
        ]
        if scaled:
            opening += self._variances()
        return [*opening, *self._each_matrix(blocks)]

    def _variances(self) -> list[Block]:
        table = cross_table(("input", "", ""), self.names, ["variance"], lambda i, _: self.run.variances[i])
        return ["D has each input's variance over all rows on its diagonal, or 1 for a constant input.", table]

    def _widening(self) -> list[Block]:
        rule = Rule(
            f"{SIGMA} ← {SIGMA} + {figure(WIDENING)} · D", "just enough for an inverse; shrinkage is the better remedy"
        )
        widened = self._each_matrix(lambda matrix: [scores.covariance_table(self.model, matrix)])
        return [why_singular(self.run), rule, *self._variances(), *widened]
