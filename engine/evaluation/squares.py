"""The sums of squares of a regression, from targets and predictions in any form that users have them."""

from typing import Any

from ..core.squares import SumsOfSquares, squares
from ..data.problem import as_values
from ..errors import InputError


def sums_of_squares(y: Any, predicted: Any) -> SumsOfSquares:
    """The sums of squares and R² of the values `predicted` for the targets `y`, as a `SumsOfSquares`."""
    actual, fitted = as_values(y), as_values(predicted)
    if not len(actual) or actual.size != len(actual) or fitted.size != len(actual):
        raise InputError("The sums of squares need one prediction for each of one or more targets.")
    return squares(actual.ravel(), fitted.ravel())
