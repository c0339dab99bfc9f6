"""A logistic regression in a notebook: its weights, in the user's units."""

from ...core import roles
from ...core.display import weights_table
from ...explain import markup
from .model import UNBOUNDED, LogisticModel


@roles.display.register
def display(model: LogisticModel) -> str:
    table = weights_table(
        model.term_names, [f"class {name}" for name in model.unit_classes()], model.weights, model.bias
    )
    warning = markup.paragraph(f"The classes are separated, so {UNBOUNDED}.") if model.unbounded else ""
    return markup.heading("Logistic regression") + table + warning
