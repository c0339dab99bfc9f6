"""The controls that change a network's shape."""

from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from engine.learners.mlp.activations import ACTIVATIONS
from engine.learners.mlp.settings import MOST_LAYERS, MOST_NEURONS
from gui.tab.context import TabContext
from gui.widgets.basics import STRETCH, OptionalLabel, button, check_box, row
from gui.widgets.popups import popup_menu

_EXTRAS = {"squares": "x²", "product": "x₁·x₂", "sines": "sin πx"}


class ShapeControls(QWidget):
    """The row under the diagram, for extra inputs and layers. It also makes the changes that the diagram asks for."""

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        help = "Give the network these as further inputs."
        self.extras = {name: check_box(text, partial(self._toggle, name), help) for name, text in _EXTRAS.items()}
        self.fewer = button(
            "− layer", lambda: self._reshape("Remove layer", self._sizes[:-1]), "Remove the last hidden layer."
        )
        self.more = button("+ layer", self._add_layer, "Add a hidden layer.")
        self.setLayout(
            row(OptionalLabel("Extra inputs"), *self.extras.values(), STRETCH, self.fewer, self.more, spacing=6)
        )
        context.changed.connect(self._show_settings)
        context.view_changed.connect(self._show_settings)
        self._show_settings()

    @property
    def _sizes(self) -> tuple[int, ...]:
        return self._context.learner.hidden_layer_sizes

    def _show_settings(self) -> None:
        for name, box in self.extras.items():
            box.setChecked(name in self._context.learner.features)
            self._context.set_switch(name, box.isChecked())  # so that lessons can check it
        self.extras["product"].setEnabled(len(self._context.dataset.inputs.names) > 1)
        self.fewer.setEnabled(bool(self._sizes))
        self.more.setEnabled(len(self._sizes) < MOST_LAYERS)

    def _toggle(self, name: str, wanted: bool) -> None:
        features = tuple(each for each, box in self.extras.items() if box.isChecked())
        self._context.change_settings("Change extra inputs", features=features)

    def _reshape(self, title: str, sizes: tuple[int, ...], **changes: object) -> None:
        self._context.spotlight.select(None)
        self._context.change_settings(title, None, hidden_layer_sizes=sizes, **changes)

    def _add_layer(self) -> None:
        last = self._sizes[-1] if self._sizes else 4
        self._reshape("Add layer", (*self._sizes, max(min(last, 4), last // 2)))

    def resize_layer(self, layer: int, by: int) -> None:
        """Taking away a layer's last neuron removes the layer."""
        sizes, activations = list(self._sizes), list(self._context.learner.activations)
        if layer >= len(sizes):
            return
        sizes[layer] = min(sizes[layer] + by, MOST_NEURONS)
        if not sizes[layer]:
            del sizes[layer], activations[layer]
        activation = tuple(activations) or self._context.learner.activations[0]
        self._reshape("Add neuron" if by > 0 else "Remove neuron", tuple(sizes), activation=activation)

    def choose_activation(self, layer: int) -> None:
        menu = popup_menu(self)
        for name, activation in ACTIVATIONS.items():
            menu.addAction(activation.label, partial(self._set_activation, layer, name))
        menu.popup(QCursor.pos())

    def _set_activation(self, layer: int, name: str) -> None:
        names = tuple(name if depth == layer else old for depth, old in enumerate(self._context.learner.activations))
        self._context.change_settings("Change activation", activation=names or name)
