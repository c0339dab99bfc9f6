"""Failures that any learner can have, detected from its run."""

from collections.abc import Iterator
from typing import Any

from ..explain.notation import amount, figure, rounded
from ..explain.notice import Notice, Remedy
from .curves import Curves
from .run import Run

UNEVEN_SCALES = 30.0
OVERFITTING = "overfitting"
FITS_WELL = 0.7  # a model that misses its own training rows is not overfitting them


STANDARDISE = Remedy("Standardise inputs", {"standardize": True})


def value_remedy(name: str, symbol: str, value: float) -> Remedy:
    """A remedy that gives a setting this value, rounded to one digit, which is enough for a suggestion."""
    value = rounded(value, 1)
    return Remedy(f"Use {symbol} = {figure(value)}", {name: value})


def rate_remedy(rate: float) -> Remedy:
    rate = min(max(rounded(rate, 2), 1e-300), 1e6)
    return Remedy(f"Use rate {figure(rate)}", {"learning_rate": rate})


def uneven_scales(run: Run[Any, Any]) -> Iterator[Notice]:
    """A notice if one input spreads far more widely than another. It is for learners that can standardise."""
    features = run.schema.preparation.features
    spreads = run.prepared.std(axis=0)
    varying = [i for i, feature in enumerate(features) if feature.level is None and spreads[i] > 0]
    if not varying:
        return
    wide, narrow = max(varying, key=lambda i: spreads[i]), min(varying, key=lambda i: spreads[i])
    if spreads[wide] > UNEVEN_SCALES * spreads[narrow]:
        yield Notice(
            "scales",
            f"{features[wide].name} spreads {amount(spreads[wide] / spreads[narrow], 2)} times as widely as "
            f"{features[narrow].name}, so it drowns it out.",
            (STANDARDISE,),
        )


def overfitting(curves: Curves, *remedies: Remedy) -> Iterator[Notice]:
    """A suspicion of overfitting, for any close fit. `advise` tests it on folds and writes the final sentence."""
    if curves.train_score[-1] > FITS_WELL:
        yield Notice(OVERFITTING, "The model may be overfitting.", remedies, suspected=True)
