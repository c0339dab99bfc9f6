"""Reading and writing an `Origin`: the weights and curves that a continued run starts from."""

from typing import Any

import numpy as np

from ..core.curves import Curves
from ..core.model import Schema
from ..core.run import HasScaling, Start
from ..data.scaling import Scaling
from ..playback.frames import Origin
from ..storage.entry import Entry
from ..storage.parts import read_part, sealed, unsealed, write_part

_SERIES = ("train_loss", "test_loss", "train_score", "test_score")


def write_origin(origin: Origin) -> dict[str, Any]:
    start = origin.start
    return {
        "time": origin.time,
        "start": sealed(
            {
                "parameters": start.parameters,
                "layout": [int(size) for size in start.layout],
                "schema": write_part(start.schema),
                "scalings": write_part(start.scalings),
            }
        ),
        "past": None if origin.past is None else _write_curves(origin.past),
    }


def read_origin(entry: Entry) -> Origin:
    entry.only("time", "start", "past")
    given = unsealed(entry["start"])
    start = Start(
        given["parameters"].numbers(None, gaps=True, largest=np.inf),  # a run can be continued after it diverged
        tuple(size.whole() for size in given["layout"].each()),
        read_part(given["schema"], Schema),
        tuple(map(_read_scaling, given["scalings"].each())),
    )
    return Origin(start, entry.get("past").maybe(_read_curves), entry["time"].number(0, 1e15))


def _read_scaling(entry: Entry) -> Scaling | HasScaling:
    part = read_part(entry, Scaling | HasScaling)
    scaling = part if isinstance(part, Scaling) else part.scaling
    entry.require(np.isfinite(scaling.centre).all() and (scaling.scale > 0).all(), "finite, with scales above 0")
    return part


def _write_curves(curves: Curves) -> dict[str, Any]:
    series = curves.train_loss, curves.test_loss, curves.train_score, curves.test_score
    return {
        "steps": curves.steps,
        "times": curves.times,
        **dict(zip(_SERIES, series, strict=True)),
        "weights": curves.weights,
    }


def _read_curves(entry: Entry) -> Curves:
    steps = entry["steps"].array("i", None)
    entry["steps"].require(len(steps), "one or more steps")
    times = entry["times"].numbers(len(steps), largest=1e15)
    train_loss, test_loss, train_score, test_score = (entry[key].array("f", len(steps)) for key in _SERIES)
    weights = entry["weights"].array("f", len(steps), None)
    return Curves(steps, times, train_loss, test_loss, train_score, test_score, weights)
