"""A perceptron in a notebook: its weights, in the user's units."""

from ...core import roles
from ...core.display import weights_table
from ...explain import markup
from ...explain.notation import in_full
from .model import PerceptronModel


@roles.display.register
def display(model: PerceptronModel) -> str:
    plain, names = model.unscaled(), [feature.term for feature in model.schema.preparation.features]
    title = markup.heading(f"Perceptron with threshold {in_full(model.threshold)}")
    return title + weights_table(names, [f"class {name}" for name in model.unit_classes()], plain.weights, plain.bias)
