"""Parts of a model's display in a notebook that several learners share."""

from collections.abc import Sequence

from ..arrays import Floats
from ..explain import markup


def weights_table(inputs: Sequence[str], units: Sequence[str], weights: Floats, bias: float | Floats) -> str:
    """A column for each unit, with its bias and then its weight for each input."""
    matrix = weights.reshape(len(inputs), len(units))[: markup.MOST_ROWS]
    biases = [bias] if isinstance(bias, float) else bias.tolist()
    rows = [[name, *row] for name, row in zip(inputs, matrix.tolist(), strict=False)]
    return markup.plain_table(["", *units], [["bias", *biases], *rows], len(inputs) + 1)
