"""A network in a notebook: a table of weights for each layer."""

from ...core import roles
from ...core.display import weights_table
from ...explain import markup
from .model import NetworkModel


@roles.display.register
def display(model: NetworkModel) -> str:
    names = model.neuron_names()
    parts = [markup.heading(model.describe())]
    if not (model.schema.preparation.scaling.is_identity and model.target_scaling.is_identity):
        parts.append(markup.paragraph("These weights are for standardised values."))
    for depth, (weights, biases) in enumerate(model.layers):
        parts += [markup.heading(f"Layer {depth + 1}"), weights_table(names[depth], names[depth + 1], weights, biases)]
    return "".join(parts)
