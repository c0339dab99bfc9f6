"""Why a perceptron predicts what it does."""

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.formula import Formula, compared
from ....explain.notation import in_full
from ....explain.working import Block, Details, Row, Rule, Section, ValueTable, each_on_demand
from ..model import PerceptronModel
from .sample import WorkedSample, asked_sample, products_table, sum_formula

_MOST_SUMS_WRITTEN_OUT = 10


@roles.explain_prediction.register
def explain_prediction(model: PerceptronModel, prepared: Floats) -> Explanation:
    sample = asked_sample(model, prepared)
    sums = tuple(compared([sum_formula(model, prepared, unit, total) for unit, total in enumerate(sample.sums)]))
    winner = int(model.compute(prepared[None]).argmax())
    name = model.class_name(winner)
    if len(sums) > 1:
        sentence = f"The unit for {name} has the largest sum, so it wins."
        return Explanation(sentence, sums, sections=lambda: _several_units(model, sample, sums, winner))
    relation = "reaches" if winner else "is below"
    sentence = (
        f"The sum {relation} the threshold {in_full(model.threshold)}, "
        f"so the output is {in_full(sample.outputs[0])}: class {name}."
    )
    return Explanation(sentence, sums, sections=lambda: _one_unit(model, sample, sums[0], name))


def _one_unit(model: PerceptronModel, sample: WorkedSample, total: Formula, name: str) -> list[Section]:
    threshold, low = in_full(model.threshold), in_full(model.low_output)
    comparison = f"as the sum {'≥' if sample.outputs[0] > 0 else '<'} {threshold}"
    return [
        Section("Weigh the inputs", [products_table(model, sample, 0, bool(model.matrix[-1].any())), total]),
        Section(
            "The answer",
            [
                Rule(f"output = 1 if sum ≥ {threshold}, else {low}"),
                Formula("output", sample.outputs[0], mark=Mark("unit", 0), remark=comparison),
                f"The unit fires for class {model.class_name(1)} and not for class {model.class_name(0)}, "
                f"so the class is {name}.",
            ],
        ),
    ]


def _several_units(
    model: PerceptronModel, sample: WorkedSample, sums: tuple[Formula, ...], winner: int
) -> list[Section]:
    has_bias = bool(model.matrix[-1].any())

    def each_unit() -> list[Block]:
        return each_on_demand(
            range(len(sums)),
            "Units",
            lambda unit: f"The unit for {model.class_name(unit)}",
            lambda unit: [products_table(model, sample, unit, has_bias)],
            printed=len(sums) <= _MOST_SUMS_WRITTEN_OUT,
        )

    def row(unit: int) -> Row:
        return Row((model.class_name(unit), sums[unit]), Mark("unit", unit), unit == winner)

    weighing: list[Block] = [
        "Each class has a unit with its own weights.",
        products_table(model, sample, winner, has_bias),
        Details("Every unit's weights", each_unit),
    ]
    return [
        Section("Weigh the inputs", weighing),
        Section("Add them up", sums if len(sums) <= _MOST_SUMS_WRITTEN_OUT else [sums[winner]]),
        Section(
            "The answer",
            [
                ValueTable(("class", "sum"), len(sums), row, winner),
                f"The largest sum wins, and of equal sums the first, so the class is {model.class_name(winner)}.",
            ],
        ),
    ]
