"""A regression in a notebook: its coefficients, in the user's units."""

from ...core import roles
from ...explain import markup
from ...explain.notation import cut_short
from .model import RegressionModel


@roles.display.register
def display(model: RegressionModel) -> str:
    table = markup.plain_table(["term", "coefficient"], model.named_coefficients())
    return markup.heading(cut_short(model.describe())) + table
