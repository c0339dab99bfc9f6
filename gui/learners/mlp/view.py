"""The MLP's pages, and a pointed-at neuron on the canvas."""

from engine import MLP
from engine.learners.mlp.pictures import hidden_view, neuron_surface
from engine.pictures.surface import Surface
from engine.playback.frames import Picture, Probe
from gui.drawing.scatter import Scatter
from gui.learners.mlp.network import NetworkPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.cost import CostPage
from gui.tab.view import LearnerView, Page


class HiddenPage(Scatter, Page):
    id = "hidden_view"
    title = "Hidden view"
    hint = "The points as the last hidden layer sees them. The output only draws straight lines here."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Hidden view", context.spotlight)

    def suits(self, context: TabContext) -> bool:
        return bool(context.learner.hidden_layer_sizes)

    def probes(self) -> list[Probe]:
        return [Probe(hidden_view)]

    def show_picture(self, picture: Picture | None) -> None:
        self.show_cloud(picture.answer(hidden_view) if picture else None)


class MLPView(LearnerView):
    title = "MLP"
    heading = "Inside the network"
    learners = (MLP(),)
    unit = "epoch"

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.network = NetworkPage(context, canvas)
        self.pages = self.network, HiddenPage(context), CostPage(context)

    def _neuron(self) -> tuple[int, int] | None:
        return next((key for key in self.context.spotlight.lit("neuron") if isinstance(key, tuple)), None)

    def probes(self) -> list[Probe]:
        neuron = self._neuron()
        return [Probe(neuron_surface, (self.canvas.shown, *neuron))] if neuron else []

    def surface(self, picture: Picture) -> Surface | None:
        return picture.answer(neuron_surface) or super().surface(picture)

    def legend(self, picture: Picture) -> str:
        neuron, shown = self._neuron(), picture.answer(neuron_surface)
        sizes = picture.step.model.architecture.sizes
        if not (neuron and shown and neuron[0] < len(sizes) and neuron[1] < sizes[neuron[0]]):
            batch = len(picture.explanation.marked("row")) > 1 and self.context.player.unit != "epoch"
            return "ringed: this batch" if batch else ""
        key = "" if shown.shades is None else ": pink high, grey low"
        return f"showing {picture.step.model.neuron_name(*neuron)}{key}"
