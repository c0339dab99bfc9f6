"""The perceptron's weights as a table."""

from ...core import roles
from ...core.weight_blocks import BIAS, WeightBlock
from .model import PerceptronModel


@roles.weight_blocks.register
def weight_blocks(model: PerceptronModel, count: int) -> list[WeightBlock]:
    units = model.unit_classes()
    inputs = [*model.schema.preparation.symbols, BIAS]
    return [WeightBlock.of_matrix(units, inputs[: count // len(units)])]  # a fixed threshold is no weight
