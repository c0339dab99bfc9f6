"""What the Naive Bayes tab draws. Lists and first axes have one entry a class."""

import math
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...data.viewport import Viewport
from ...pausing import pause_point
from ...picking import leading
from ...pictures.surface import canvas_grid
from ...playback.frames import Scene
from .algorithm import BayesRun, WordRun
from .likelihoods import LOG_ROOT_TWO_PI, Bells, Counts
from .model import BayesModel

RINGS = (1, 2)  # in deviations
ALONG_A_BELL = np.linspace(-3.6, 3.6, 49)
CIRCLE = np.column_stack([function(np.linspace(0, 2 * np.pi, 65)) for function in (np.cos, np.sin)])
_NEEDLE = 100  # a bell this many times narrower than its axis is cut off, or it would flatten the others
_MOST_LEVELS = 8
_MOST_WORDS, _MOST_WORD_LISTS = 45, 60


@dataclass(frozen=True, eq=False)
class BellCurves:
    """One input's bells. Heights are shares of `top`, and at most 1."""

    source: int
    bells: Bells
    values: Floats  # (classes, samples)
    heights: Floats
    top: float

    @classmethod
    def of(cls, source: int, bells: Bells, top: float) -> "BellCurves":
        values = bells.means[:, None] + bells.deviations[:, None] * ALONG_A_BELL
        densities = np.exp(-(ALONG_A_BELL**2) / 2 - LOG_ROOT_TWO_PI) / bells.deviations[:, None]
        densities[:, [0, -1]] = 0  # or a needle, cut off all along its length, would never reach the ground
        return cls(source, bells, values, np.minimum(densities / top, 1.0), top)

    def heights_at(self, value: float) -> Floats:
        return np.minimum(np.exp(self.bells.log_density(np.array([value]))[:, 0]) / self.top, 1.0)


@dataclass(frozen=True, eq=False)
class NumberProfile:
    source: int
    column: int
    low: float
    high: float
    edges: Floats
    histograms: Floats  # (classes, bins): densities on the curves' scale
    curves: BellCurves | None  # None for a constant input


@dataclass(frozen=True, eq=False)
class CategoryProfile:
    source: int
    counts: Counts
    levels: Ints  # the commonest
    names: list[str]
    shares: Floats  # (classes, levels), smoothed
    heights: Floats
    left_out: int


Profile = NumberProfile | CategoryProfile


@dataclass(frozen=True, eq=False)
class Footprint:
    """The model on the canvas."""

    sides: tuple[BellCurves | None, BellCurves | None]  # across and up; None until that input is learned
    rings: list[list[Floats]]  # ellipses at `RINGS`; with one side learned, a pair of lines at 1 deviation
    centres: Floats | None


def _peak(bells: Bells, span: float) -> float:
    wide = bells.deviations[bells.deviations > span / _NEEDLE]
    return math.exp(-LOG_ROOT_TWO_PI) / float(wide.min() if len(wide) else max(bells.deviations.max(), span / 1e3))


def profiles(scene: Scene, page: int | None, size: int) -> list[Profile]:
    """One page of the inputs, as they end up. With no page given, that of the input learned last."""
    if not isinstance(scene.run, BayesRun):
        return []
    count = len(scene.run.schema.preparation.names)
    page = min(max(scene.step.index - 2, 0) // size if page is None else page, (count - 1) // size)
    sources = range(page * size, min((page + 1) * size, count))
    return scene.remember(profiles, sources, lambda: [_profile(scene, source) for source in sources])


def _profile(scene: Scene, source: int) -> Profile:
    pause_point()
    run = scene.run
    likelihood = run.model(run.state_at(source + 2)).likelihoods[source]
    if isinstance(likelihood, Counts):
        levels = np.sort(leading(likelihood.counts.sum(axis=0), _MOST_LEVELS))
        shares, names = likelihood.shares[:, levels], likelihood.level_names(run.schema.preparation)
        shown = [names[level] for level in levels]
        return CategoryProfile(
            source, likelihood, levels, shown, shares, shares / shares.max(), len(names) - len(shown)
        )
    values, target, classes = run.prepared[:, likelihood.column], run.problem.target, run.problem.class_count
    least, span = float(values.min()), float(np.ptp(values))
    if likelihood.constant:
        return NumberProfile(source, likelihood.column, least, least, np.empty(0), np.empty((classes, 0)), None)
    bins = int(np.clip(2 * math.sqrt(len(values)), 8, 40))
    cells = np.minimum(((values - least) / span * bins).astype(int), bins - 1)
    counts = np.bincount(target * bins + cells, minlength=classes * bins).reshape(classes, bins)
    densities = counts / counts.sum(axis=1, keepdims=True) / (span / bins)
    peak = _peak(likelihood, span)
    top = float(np.clip(densities.max(), peak, 1.4 * peak))
    edges, curves = np.linspace(least, least + span, bins + 1), BellCurves.of(source, likelihood, top)
    low, high = least - 0.15 * span, least + 1.15 * span
    return NumberProfile(source, likelihood.column, low, high, edges, np.minimum(densities / top, 1.0), curves)


class TellingWord(NamedTuple):
    column: int
    name: str
    share: float  # P(word | class)
    elsewhere: float  # P(word | any other class)

    @property
    def ratio(self) -> float:
        return self.share / self.elsewhere if self.elsewhere else math.inf


def telling_words(scene: Scene) -> list[list[TellingWord]]:
    """For each class, the learned words that it has and that are likeliest there beside the other classes."""
    run, learned = scene.run, max(scene.step.index - 1, 0)
    if not isinstance(run, WordRun):
        return []

    def words_of(label: int) -> list[TellingWord]:
        pause_point()
        shares, others = run.words.shares[:, :learned], np.where(np.arange(len(run.priors)) == label, 0, run.priors)
        own, elsewhere = shares[label], others @ shares / others.sum()
        words = np.flatnonzero((own > elsewhere) & (run.words.counts[label, :learned] > 0))
        order = np.lexsort((-own[words], elsewhere[words] / own[words]))[:_MOST_WORDS]
        features = run.schema.preparation.features
        return [TellingWord(w, features[w].name, float(own[w]), float(elsewhere[w])) for w in words[order].tolist()]

    labels = range(min(len(run.priors), _MOST_WORD_LISTS))
    return scene.remember(telling_words, learned, lambda: [words_of(label) for label in labels])


@singledispatch
def bells_along(model: Any, column: int) -> Bells | None:
    """The classes' bells along one prepared column, if the model has any there."""
    return None


@bells_along.register
def _learned_bells(model: BayesModel, column: int) -> Bells | None:
    return next((each for each in model.likelihoods if isinstance(each, Bells) and each.column == column), None)


@singledispatch
def correlations(model: Any, across: int, up: int) -> Floats:
    """Between two prepared columns, in each class. Naive Bayes takes them to be 0, so its ellipses are upright."""
    return np.zeros(len(model.priors))


def _curves_along(scene: Scene, column: int | None) -> BellCurves | None:
    bells = None if column is None else bells_along(scene.step.model, column)
    if bells is None or bells.constant:
        return None
    source = scene.run.schema.preparation.features[bells.column].source
    return BellCurves.of(source, bells, _peak(bells, float(np.ptp(scene.run.prepared[:, bells.column]))))


def footprint(scene: Scene, viewport: Viewport) -> Footprint:
    axes = canvas_grid(scene, viewport, 2)[2].axes or (None, None)
    across, up = (_curves_along(scene, column) for column in axes)
    if across and up:
        centres = np.column_stack([across.bells.means, up.bells.means])
        radii = np.column_stack([across.bells.deviations, up.bells.deviations])
        rings = []
        for centre, radius, r in zip(centres, radii, correlations(scene.step.model, *axes), strict=True):
            tilted = CIRCLE @ np.array([[1, r], [0, math.sqrt(max(1 - r * r, 0))]])
            rings.append([centre + ring * radius * tilted for ring in RINGS])
        return Footprint((across, up), rings, centres)
    only = across or up
    if only is None:
        return Footprint((None, None), [], None)
    low, high = viewport[2:] if across else viewport[:2]
    rings = []
    for mean, deviation in zip(only.bells.means, only.bells.deviations, strict=True):
        a, b = mean - deviation, mean + deviation
        lines = np.array([(a, low), (a, high), (np.nan, np.nan), (b, low), (b, high)])
        rings.append([lines if across else lines[:, ::-1]])
    return Footprint((across, up), rings, None)
