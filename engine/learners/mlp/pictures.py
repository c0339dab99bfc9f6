"""What the MLP's tab draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...data.viewport import Viewport
from ...explain.expression import Mark
from ...explain.notation import figure
from ...pausing import chunks
from ...picking import staggered, stride
from ...pictures.cloud import MOST_IN_A_CLOUD, Cloud
from ...pictures.contours import contours
from ...pictures.surface import CURVE_CELLS, LEVELS, Surface, canvas_grid, signed_shades
from ...pictures.why import example_at
from ...playback.frames import Scene
from .advice import stuck_neurons
from .explain.batch import Batch
from .explain.prediction import example_pass
from .explain.steps import backward_depth
from .explain.symbols import Symbols
from .model import NetworkModel
from .run import MLPRun

MOST_THUMBNAILS = 12  # in a layer; a larger one is shown by its weights
_THUMBNAIL_CELLS = 32


@dataclass(frozen=True, eq=False)
class NetworkPicture:
    """What the diagram of a network shows. The lists have an entry for each layer, from the inputs on."""

    # Shades shaped (neurons, cells, cells); on a curve, heights in −1…1 shaped (neurons, cells). None if too many.
    thumbnails: list[Floats | Ints | None]
    stuck: list[Flags]
    gradient_sizes: list[float]  # one for each layer of links, for the step shown
    zeros: list[str]  # how many of each layer's weights an L1 penalty has made 0; empty text without one


@dataclass(frozen=True, eq=False)
class NetworkNumbers:
    """The numbers of the example that the working is about, as far as its passes have got."""

    model: NetworkModel  # whose weights gave the values
    symbols: Symbols
    caption: str
    values: Sequence[Floats]  # from the inputs on
    deltas: dict[int, Floats]  # by depth
    new_parameters: Floats | None = None  # after a finished step


def network_numbers(scene: Scene, focus: Mark | None, place: tuple[float, float] | None) -> NetworkNumbers:
    """`place` is that of "Why?", if it is being asked."""
    run, step = scene.run, scene.step
    assert isinstance(run, MLPRun)
    if place is not None:
        forward = example_pass(step.model, step.model.prepare(example_at(scene, place))[0])
        return NetworkNumbers(step.model, forward.symbols, "The example that is asked about.", forward.values, {})
    before = None if scene.phase else step.before  # of a finished step
    batch = Batch(run, before or step.state, focus)
    row = batch.worked
    targets = ", ".join(map(figure, row.targets[:3])) + (", …" if len(row.targets) > 3 else "")
    caption = f"{batch.row_title(batch.worked_place).capitalize()}, {row.letter} = {targets}."
    if before:
        return NetworkNumbers(batch.model, row.symbols, caption, row.values, row.deltas, step.state.parameters)
    deltas = {depth: each for depth, each in row.deltas.items() if depth >= backward_depth(row.last, scene.phase)}
    return NetworkNumbers(batch.model, row.symbols, caption, row.values[: scene.phase + 1], deltas)


def _neuron_values(scene: Scene, viewport: Viewport, cells: int, wanted: dict[int, slice]) -> dict[int, Floats]:
    """The wanted neurons' values over the canvas, by depth, shaped (neurons, ys, xs).

    Outputs are probabilities, or standardised values.
    """
    model, dataset = scene.step.model, scene.dataset
    xs, ys, grid = canvas_grid(scene, viewport, cells)
    ys = ys[: len(grid.ys)]  # a curve has one row
    parts: dict[int, list[Floats]] = {depth: [] for depth in wanted}
    for band in chunks(len(ys), model.rows_at_once // len(xs)):
        if dataset.projection.is_banded(dataset):  # on a text axis, each label's band is a different example
            places = np.stack(np.meshgrid(xs, ys[band]), axis=-1).reshape(-1, 2)
            prepared = model.prepare(dataset.projection.rows_at(dataset, places))
        else:
            prepared = grid.rows(band)
        values, sums = model.forward(prepared)
        last = (
            model.output.values(sums[-1]) if model.classes is None else model.finish(sums[-1])[:, -sums[-1].shape[1] :]
        )
        for depth, neurons in wanted.items():
            parts[depth].append([*values, last][depth][:, neurons])
    return {depth: np.concatenate(part).T.reshape(-1, *grid.shape) for depth, part in parts.items()}


def _signed(model: NetworkModel, depth: int, values: Floats) -> Floats:
    """The values, scaled to −1…1. Bounded activations keep their own scale, so that a weak neuron looks weak."""
    hidden = 0 < depth < len(model.architecture.sizes) - 1
    activation = model.architecture.activations[depth - 1] if hidden else None
    if activation == "logistic":
        return 2 * values - 1
    return values / np.maximum(np.abs(values).max(axis=(1, 2), keepdims=True), 1.0 if hidden else 1e-300)


def insides(scene: Scene, viewport: Viewport) -> NetworkPicture:
    run, model = scene.run, scene.step.model
    assert isinstance(run, MLPRun)
    sizes = model.architecture.sizes
    wanted = {depth: slice(None) for depth, size in enumerate(sizes) if size <= MOST_THUMBNAILS}
    thumbnails: list[Floats | Ints | None] = [None] * len(sizes)
    for depth, values in _neuron_values(scene, viewport, _THUMBNAIL_CELLS, wanted).items():
        if depth == len(sizes) - 1 and model.classes is not None:
            thumbnails[depth] = _output_shades(values, run.problem.class_ids)
        elif scene.dataset.projection.shows_curve:
            thumbnails[depth] = _signed(model, depth, values)[:, 0]
        else:
            thumbnails[depth] = signed_shades(_signed(model, depth, values), 1.0)

    sample = run.prepared[:: stride(len(run.prepared), min(MOST_IN_A_CLOUD, model.rows_at_once))]
    state = scene.step.state if scene.phase or scene.step.before is None else scene.step.before
    slopes = model.architecture.layers(np.nan_to_num(run.gradient_after(state)))
    gradient_sizes = [float(np.sqrt(np.mean(weights * weights))) for weights, _ in slopes]
    stuck = [np.zeros(sizes[0], bool), *stuck_neurons(model, sample), np.zeros(sizes[-1], bool)]
    zeros = [f"{np.sum(w == 0):,} of {w.size:,} are 0" if run.learner.makes_zeros else "" for w in model.weights]
    return NetworkPicture(thumbnails, stuck, gradient_sizes, zeros)


def _output_shades(probabilities: Floats, class_ids: Ints) -> Ints:
    """The output neurons' shades, in the classes' colours. A single output shows both of its classes."""
    if len(probabilities) > 1:
        return (probabilities * (LEVELS - 1)).astype(int) + class_ids[:, None, None] * LEVELS
    return (np.abs(2 * probabilities - 1) * (LEVELS - 1)).astype(int) + class_ids[(probabilities > 0.5) * 1] * LEVELS


def neuron_surface(scene: Scene, viewport: Viewport, depth: int, neuron: int) -> Surface | None:
    """One neuron's output over the canvas."""
    model = scene.step.model
    sizes = model.architecture.sizes
    if depth >= len(sizes) - 1 or neuron >= sizes[depth]:
        return None
    curve = scene.dataset.projection.shows_curve
    cells = CURVE_CELLS if curve else 72 if scene.hurried else 160
    xs, ys = viewport.axes(cells)
    values = _neuron_values(scene, viewport, cells, {depth: slice(neuron, neuron + 1)})[depth]
    if curve:
        return Surface(viewport, line=np.column_stack([xs, values[0, 0]]))
    signed = _signed(model, depth, values)[0]
    return Surface(viewport, signed_shades(signed, 1.0), signed=True, line=contours(xs, ys, signed))


def hidden_view(scene: Scene) -> Cloud | None:
    """The points as the last hidden layer sees them. The axes are those of the run's end, so they keep still."""
    model, dataset = scene.step.model, scene.dataset
    depth = len(model.architecture.sizes) - 2
    if not depth:
        return None
    rows = staggered(len(dataset), min(MOST_IN_A_CLOUD, 8 * model.rows_at_once))
    prepared = scene.remember("hidden rows", None, lambda: model.prepare(dataset.inputs.take(rows)))

    def hidden(of: NetworkModel) -> Floats:
        return np.concatenate([of.forward(prepared[part])[0][-1] for part in chunks(len(rows), of.rows_at_once)])

    def choose_axes() -> tuple[Floats, Floats]:
        end = hidden(scene.run.model(scene.timeline.frontier))
        axes = np.eye(end.shape[1], 2)
        if end.shape[1] > 2 and len(end) > 2:
            axes = np.linalg.svd(end - end.mean(axis=0), full_matrices=False)[2][:2].T
        return axes, end @ axes

    version = scene.timeline.frontier.index if scene.settled else None
    axes, last_places = scene.remember(hidden_view, version, choose_axes)
    places, width = hidden(model) @ axes, model.architecture.sizes[depth]
    names = [model.neuron_name(depth, j) if j < width else "" for j in (0, 1)]
    titles = (names[0], names[1]) if width <= 2 else (f"main direction among {width} neurons", "second direction")
    return Cloud(dataset, rows, places, titles, Viewport.around(np.vstack([places, last_places])))
