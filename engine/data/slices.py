"""Choosing the canvas's axes, and saying what it then shows."""

from dataclasses import replace

import numpy as np

from ..explain.notation import counted
from ..tables.wording import quoted
from .dataset import Dataset
from .projection import Projection

COMPONENTS, TARGET = -1, -2  # on an axis, in place of an input's position
_FIRST_OF_TARGETS = -3  # of several, counting down; the one on show is TARGET


def has_choice(dataset: Dataset) -> bool:
    if dataset.inputs.sentences:
        return bool(axis_inputs(dataset)) or dataset.other_targets is not None
    return len(dataset.inputs.names) > (2 if dataset.classes else 1) or dataset.other_targets is not None


def axis_inputs(dataset: Dataset) -> dict[int, str]:
    """The inputs that can have an axis. Sentences cannot, nor can just one input beside them and the classes."""
    inputs = dataset.inputs
    names = {position: name for position, name in enumerate(inputs.names) if position not in inputs.sentences}
    return {} if inputs.sentences and dataset.classes and len(names) < 2 else names


def axis_choices(dataset: Dataset) -> tuple[dict[int, str], dict[int, str]]:
    """The choices for the horizontal axis and for the vertical axis, each with its title."""
    inputs = axis_inputs(dataset)
    has_components = dataset.inputs.plain_numbers.sum() >= 2 or bool(dataset.inputs.sentences)
    across = ({COMPONENTS: "Component 1"} if has_components else {}) | inputs
    targets = {
        TARGET if place == dataset.shown_target else _FIRST_OF_TARGETS - place: name
        for place, name in enumerate(() if dataset.classes else dataset.target_names)
    }
    up = targets | ({COMPONENTS: "Component 2"} if has_components else {})
    return across, (up | inputs if len(inputs) > 1 else up)


def chosen_axes(projection: Projection) -> tuple[int, int]:
    if projection.kind == "components":
        return COMPONENTS, COMPONENTS
    return projection.across, TARGET if projection.up is None else projection.up


def with_axis(dataset: Dataset, axis: int, choice: int) -> Dataset:
    """The data set with another choice on one axis. If that is already on the other axis, the two are swapped."""
    if choice <= _FIRST_OF_TARGETS:
        dataset, choice = dataset.showing_target(_FIRST_OF_TARGETS - choice), TARGET
    old = dataset.projection
    inputs = axis_inputs(dataset)
    if choice == COMPONENTS or not inputs:
        return replace(dataset, projection=replace(old, kind="components"))
    before = [old.across, TARGET if old.up is None else old.up]
    after = [choice, before[1]] if axis == 0 else [before[0], choice]
    if after[0] == after[1]:
        after[1 - axis] = before[axis] if before[axis] != TARGET else next(i for i in inputs if i != choice)
    return replace(
        dataset, projection=Projection(after[0], None if after[1] == TARGET else after[1], "columns", old.through)
    )


def through(dataset: Dataset, row: int | None) -> Dataset:
    return replace(dataset, projection=replace(dataset.projection, through=row))


def description(dataset: Dataset) -> str:
    """The caption that says what the canvas leaves out. It is empty if the canvas shows everything."""
    projection, inputs = dataset.projection, dataset.inputs
    sentences = []
    if dataset.other_targets:
        count, name = len(dataset.target_names), quoted(dataset.target_name)
        sentences.append(f"Of the {count} targets, {name} is drawn and scored; the loss covers them all.")
    if projection.is_slice(dataset):
        drawn = "curve" if projection.shows_curve else "shading"
        usual = "their medians or commonest labels" if any(inputs.levels) else "their medians"
        if dataset.inputs.sentences:
            usual += ", and sentences have no words"
        if projection.shows_words(dataset):
            words = counted(len(dataset.word_components.derivation.word_names), "word")
            sentences.append(f"The {drawn} is only a slice of the counts of {words}, through their means.")
        elif projection.kind == "components":
            row = "the medians" if projection.through is None else f"row {projection.through + 1:,}"
            sentences.append(f"The {drawn} is only a slice of {len(inputs.names):,} inputs, through {row}.")
        else:
            hidden = len(inputs.names) - len(projection.columns)
            held = usual if projection.through is None else f"the values of row {projection.through + 1:,}"
            others = f"{hidden:,} other inputs are held at {held}"
            if hidden == 1:
                position = next(i for i in range(len(inputs.names)) if i not in projection.columns)
                own = "its commonest label" if inputs.levels[position] else "its median"
                if position in inputs.sentences:
                    own = "no words"
                value = own if projection.through is None else f"its value in row {projection.through + 1:,}"
                others = f"{quoted(inputs.names[position])} is held at {value}"
            sentences.append(f"The {drawn} is only a slice: {others}.")
        sentences.append("Right or wrong goes by all inputs." if dataset.classes else "Errors go by all inputs.")
    if projection.kind == "components":
        return " ".join(sentences)
    widths = projection.spread(dataset, projection.places_of(dataset, inputs.values, dataset.target))
    if any(labels is None and widths[:, axis].any() for axis, labels in enumerate(projection.labels(dataset))):
        sentences.append("Equal values are spread a little.")
    filled = [column for column in projection.columns if inputs.gap_code(column) is None]
    if gaps := int(np.isnan(inputs.values[:, filled]).any(axis=1).sum()):
        sentences.append(f"Drawn where a missing value is filled in: {counted(gaps, 'row')}.")
    return " ".join(sentences)
