"""Why a discriminant predicts what it does: each class's score δ, and the probabilities that the scores give."""

from .....arrays import Floats
from .....core import roles
from .....explain.explanation import Explanation
from .....explain.expression import Mark, Number, ln
from .....explain.formula import Formula
from .....explain.notation import digits_apart, literal
from .....explain.sums import products
from .....explain.working import Block, Row, Rule, Section, ValueTable
from ...explain.class_tables import class_names, class_symbol, cross_table, each_class
from ...explain.posterior import Posterior
from ...explain.priors import priors_section
from ..model import DiscriminantModel
from . import scores
from .scores import SIGMA


@roles.explain_prediction.register
def explain_prediction(model: DiscriminantModel, prepared: Floats) -> Explanation:
    return Scores(model, prepared).explanation()


class Scores:
    """The classes' scores for one example."""

    def __init__(self, model: DiscriminantModel, prepared: Floats) -> None:
        self.model, self.prepared, self.names = model, prepared, scores.used_names(model)
        self.values = model.scores(prepared[None])[:, 0]
        self.posterior = Posterior(model, self.values, "δ")
        self._digits = digits_apart(self.values[self.posterior.likeliest])

    def explanation(self) -> Explanation:
        posterior = self.posterior
        if self.model.means is None:
            method = " No input is used yet, so a class's score δ is only the logarithm of its prior."
        elif self.model.is_linear:
            method = " Each class has a linear score δ = w · x + b, and the largest wins."
        else:
            method = " A class's score δ falls with the squared distance d² from its mean, measured by its own ellipse."
        formulas = *map(self._score, sorted(posterior.likeliest)), posterior.probability(posterior.winner)
        return Explanation(posterior.answer + method + posterior.classes_shown, formulas, sections=self._sections)

    def _sections(self) -> list[Section]:
        model, sections = self.model, [priors_section(self.model)]
        if model.means is not None:
            means = model.used(model.means)
            table = cross_table(("μ", "class", "mean"), self.names, class_names(model), lambda i, k: means[k, i])
            sections.append(Section("The means from training", [*scores.left_out(model), table]))
            if model.is_linear:
                sections.append(Section("The shared covariance", self._covariance(0)))
                sections.append(Section("Weights", scores.linear_blocks(model)))
            else:
                sections.append(
                    Section("The covariances from training", scores.for_each_class(model, self._covariance))
                )
                rule = Rule(f"g = x − μ,  u = {SIGMA}⁻¹ g,  d² = g · u", "the squared Mahalanobis distance")
                sections.append(Section("Distances", [rule, *scores.for_each_class(model, self._distance)]))
        return [*sections, Section("Scores", each_class(model, "δ", self._score)), self.posterior.section()]

    def _covariance(self, matrix: int) -> list[Block]:
        return [scores.covariance_table(self.model, matrix), *scores.inverse_blocks(self.model, matrix)]

    def _distance(self, label: int) -> list[Block]:
        model = self.model
        assert model.means is not None
        values, means, inverse = model.used(self.prepared), model.used(model.means[label]), model.factors[label].inverse
        gaps, whitener = values - means, model.factors[label].whitener
        pulls = whitener.T @ (whitener @ gaps)

        def row(i: int) -> Row:
            name = literal(self.names[i])
            gap = Formula(f"g({name})", gaps[i], work=Number(values[i]) - means[i])
            return Row(
                (self.names[i], values[i], gap, Formula(f"u({name})", pulls[i], work=products(inverse[i], gaps)))
            )

        name, mark = f"d² for {class_symbol(model, label)}", Mark("class", label)
        distance = Formula(name, self._squared_distance(label), "g · u", products(gaps, pulls), mark)
        return [ValueTable(("input", "x", "g", "u"), len(gaps), row), distance]

    def _squared_distance(self, label: int) -> float:
        return float(self.model.squared_distances(self.prepared[None], label)[0])

    def _score(self, label: int) -> Formula:
        model, mark = self.model, Mark("class", label)
        rule, work = "ln P(class)", ln(model.priors[label])
        if model.is_linear:
            origin, weights, biases = model.linear
            rule = "w · (x − c) + b" if origin.any() else "w · x + b"
            work = products(weights[label], model.used(self.prepared) - origin, most=4) + biases[label]
        elif model.means is not None:
            rule += f" − ½ · ln det {SIGMA} − ½ · d²"
            work = (
                work - Number(0.5) * model.factors[label].log_determinant - Number(0.5) * self._squared_distance(label)
            )
        return Formula(f"δ for {class_symbol(model, label)}", self.values[label], rule, work, mark, digits=self._digits)
