"""The first two principal components of a table's numbers. They only lay out the canvas: no model sees them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..picking import stride
from .inputs import Inputs
from .scaling import Scaling

_MOST_CELLS = 500_000  # a larger table is fitted on evenly spaced training rows
_EXACT_WIDTH = 150
_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Components:
    centre: Floats
    loadings: Floats  # (inputs, 2): from the user's units to the canvas
    directions: Floats  # (2, inputs): from the canvas to the user's units
    shares: tuple[float, float]  # of the variance

    @classmethod
    def fit(cls, inputs: Inputs, rows: Ints, standardize: bool) -> "Components":
        """The components of these rows. Only plain numbers count, and a missing one is taken as its column's mean."""
        width = len(inputs.names)
        if not len(rows):
            return cls(np.zeros(width), np.eye(width, 2), np.eye(2, width), (0.0, 0.0))
        numeric = inputs.plain_numbers
        values = inputs.values[rows[:: stride(len(rows) * width, _MOST_CELLS)]] * numeric
        gaps = np.isnan(values)
        if gaps.any():
            values = np.where(gaps, np.nansum(values, axis=0) / np.maximum((~gaps).sum(axis=0), 1), values)
        scaling = Scaling.fit(values)
        scale = scaling.scale if standardize else np.ones(width)
        centred = (values - scaling.centre) / scale
        axes = _leading_axes(centred) * numeric[:, None]
        axes *= np.where(axes[np.abs(axes).argmax(axis=0), (0, 1)] < 0, -1, 1)  # so that edits do not flip the canvas
        first, second = np.square(centred @ axes).sum(axis=0) / (np.vdot(centred, centred) or 1.0)
        return cls(scaling.centre, axes / scale[:, None], axes.T * scale, (float(first), float(second)))

    def places(self, values: Floats) -> Floats:
        places = np.empty((len(values), 2))
        count = _CELLS_AT_ONCE // len(self.centre) + 1
        for start in range(0, len(values), count):
            offsets = values[start : start + count] - self.centre
            offsets[np.isnan(offsets)] = 0.0
            places[start : start + count] = offsets @ self.loadings
        return places


def _leading_axes(centred: Floats) -> Floats:
    """The two directions of most variance, shaped (columns, 2). Subspace iteration narrows a wide table first."""
    basis = np.eye(min(centred.shape[1], _EXACT_WIDTH))
    if centred.shape[1] > _EXACT_WIDTH:
        basis = np.random.default_rng(0).standard_normal((centred.shape[1], 12))
        for _ in range(6):
            basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    narrow = centred @ basis
    return basis @ np.linalg.eigh(narrow.T @ narrow)[1][:, :-3:-1]
