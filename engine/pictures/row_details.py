"""What is shown of a row while the pointer is on its dot."""

from ..data.columns import input_column, target_column
from ..data.dataset import Dataset

_MOST_INPUTS = 10


def row_details(dataset: Dataset, row: int) -> list[tuple[str, str]]:
    """The target and the first inputs, each with its value. A picture's pixels are not listed."""
    names, colour = dataset.inputs.names, dataset.projection.colour
    positions = list(range(0 if dataset.picture_shape else min(len(names), _MOST_INPUTS)))
    if colour in names and names.index(colour) not in positions:
        positions.append(names.index(colour))
    columns = [target_column(dataset), *(input_column(dataset.inputs, each, dataset.dates) for each in positions)]
    details = [(column.name, column.spell(column.values[row]) or "missing") for column in columns]
    if len(positions) < len(names) and not dataset.picture_shape:
        details.append((f"and {len(names) - len(positions):,} more", ""))
    return details
