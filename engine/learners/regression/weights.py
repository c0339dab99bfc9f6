"""The regression's weights as a table."""

from ...core import roles
from ...core.weight_blocks import BIAS, WeightBlock
from .model import RegressionModel


@roles.weight_blocks.register
def weight_blocks(model: RegressionModel, count: int) -> list[WeightBlock]:
    return [WeightBlock.of_matrix(["ŷ"], [BIAS, *model.column_names])]
