"""Reading and writing a data set. A file holds every row and the split itself, not only the seeds that made them."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..core.kinds import Seed
from ..data.dataset import Dataset, Recipe
from ..data.example_rows import Examples
from ..data.inputs import Inputs, Levels
from ..data.original import Original
from ..data.other_targets import MOST_TARGETS, OtherTargets
from ..data.presets import PRESETS
from ..data.problem import MOST_CLASSES
from ..data.projection import Projection
from ..data.tasks import CLASSIFICATION
from ..data.treatments import LABEL_GAPS, NUMBER_GAPS, Treatment
from ..errors import InputError
from ..evaluation.scoring import scoring_of, scorings_for, usual_scoring, with_usual_scoring
from ..pausing import pause_point
from ..storage.entry import Entry, too_new
from ..storage.plain import pack
from ..tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from .originals import read_original, read_texts, write_original, write_texts

_KEYS = ("inputs", "named", "target", "split", "preset", "axes", "source", "dates", "picture", "sampled_from", "rows")
_KEYS_SINCE_FORMAT_2 = ("missing_labels", "table")
_COLUMN_KEYS = ("name", "levels", "gaps", "logarithm", "words")
_LARGEST_SEED = Seed().high
_LARGEST_NOISE = 1000
_AUTOMATIC = "auto"


def write_dataset(dataset: Dataset) -> dict[str, Any]:
    """The data set as plain data.

    It is read back at once, so that a file that opens is never replaced by one that does not.
    """
    tree = pack(_as_tree(dataset), keep_arrays=True)
    try:
        read_dataset(Entry(tree), dataset.task)
    except InputError as error:
        raise InputError(f"The {dataset.task} data would not open again. Undo your last change to it.") from error
    return tree


def _as_tree(dataset: Dataset) -> dict[str, Any]:
    inputs, recipe, axes = dataset.inputs, dataset.recipe, dataset.projection
    tree: dict[str, Any] = {
        "source": dataset.source,
        "sampled_from": dataset.sampled_from,
        "preset": recipe
        and {
            "name": recipe.preset,
            "size": recipe.size,
            "noise": recipe.noise,
            "seed": recipe.seed,
            "edited": recipe.edited,
        },
        "inputs": _write_columns(inputs),
        "named": inputs.named,
        "dates": dataset.dates,
        "picture": dataset.picture_shape,
        "axes": {"kind": axes.kind, "across": axes.across, "up": axes.up, "through": axes.through},
        "rows": inputs.values,
        "target": {
            "name": dataset.target_name,
            "classes": dataset.classes,
            "values": dataset.target.astype(float if dataset.classes is None else int, copy=False),
        },
        "split": {
            "test_share": dataset.test_share,
            "seed": dataset.split_seed,
            "exhaustive": dataset.exhaustive,
            "is_test": dataset.is_test,
        },
    }
    if axes.rows:
        tree["axes"]["rows"] = True
    if axes.colour is not None:
        tree["axes"]["colour"] = axes.colour
    if dataset.by_hand:
        tree["split"] |= {"by_hand": True, "earlier": dataset.earlier_split}
    if any(inputs.levels):
        tree["missing_labels"] = "fill" if inputs.fill_labels else "keep"
    if dataset.positive is not None:
        tree["target"]["positive"] = dataset.positive
    if dataset.scoring or scoring_of(dataset) is not usual_scoring(dataset.task):
        tree["target"]["score"] = dataset.scoring or _AUTOMATIC
    if others := dataset.other_targets:
        tree["target"]["others"] = {"names": others.names, "values": others.values, "place": others.shown}
    if dataset.original:
        tree["table"] = write_original(dataset.original)
    return tree


def _write_columns(inputs: Inputs) -> list[dict[str, Any]]:
    columns = []
    for position, (name, levels) in enumerate(zip(inputs.names, inputs.levels, strict=True)):
        column: dict[str, Any] = {"name": name, "levels": levels}
        if position in inputs.sentences:
            column |= {"levels": write_texts(levels or ()), "words": True}
        elif name in inputs.treatments or (levels and inputs.treatments):
            column["gaps"] = inputs.treatment(position).gaps
        if position in inputs.logged:
            column["logarithm"] = True
        columns.append(column)
    return columns


def write_examples(examples: Examples) -> dict[str, Any]:
    inputs, original = examples.inputs, examples.original
    return {
        "inputs": _write_columns(inputs),
        "named": inputs.named,
        "rows": inputs.values,
        "notes": examples.notes,
        "table": original and write_original(original),
        "set_aside": [write_examples(each) for each in examples.set_aside],
    }


def read_examples(entry: Entry) -> Examples:
    inputs = _read_inputs(entry.only("inputs", "named", "rows", "notes", "table", "set_aside"))
    entry["rows"].require(len(inputs), "at least one row")
    notes = tuple(note.text() for note in entry.get("notes", []).each())
    original = entry.get("table").maybe(lambda given: _read_table(given, inputs))
    return Examples(inputs, original, notes, tuple(map(read_examples, entry.get("set_aside", []).each())))


def _read_table(entry: Entry, inputs: Inputs) -> Original:
    unlabelled = _read_rows(entry["unlabelled"]["values"], inputs.names, inputs.levels)
    return read_original(entry, inputs, replace(inputs, values=unlabelled))


def read_dataset(entry: Entry, task: str) -> Dataset:
    inputs = _read_inputs(entry.only(*_KEYS, *_KEYS_SINCE_FORMAT_2))
    target = entry["target"].only("name", "classes", "values", "positive", "others", "score")
    split = entry["split"].only("test_share", "seed", "exhaustive", "is_test", "by_hand", "earlier")
    if task == CLASSIFICATION:
        classes = tuple(name.text() for name in target["classes"].up_to(MOST_CLASSES, "classes", least=1))
        values = target["values"].array("i", len(inputs))
        target["values"].require(((values >= 0) & (values < len(classes))).all(), "positions in the list of classes")
    else:
        classes, values = None, target["values"].numbers(len(inputs))
    dataset = Dataset(
        inputs,
        values,
        classes,
        split["is_test"].array("b", len(inputs)),
        target_name=target["name"].text(),
        test_share=split["test_share"].number(0, 1),
        split_seed=split["seed"].whole(0, _LARGEST_SEED),
        exhaustive=split.get("exhaustive", False).flag(),
        by_hand=split.get("by_hand", False).flag(),
        earlier_split=split.get("earlier").maybe(lambda given: given.array("b", None)),
        source=entry.get("source").maybe(Entry.text),
        dates=tuple(name.text() for name in entry.get("dates", []).each()),
        picture_shape=entry.get("picture").maybe(lambda given: _read_picture_shape(given, inputs)),
        sampled_from=entry.get("sampled_from").maybe(Entry.whole),
        positive=target.get("positive").maybe(lambda given: given.whole(0, len(classes) - 1)) if classes else None,
        original=entry.get("table").maybe(lambda given: _read_table(given, inputs)),
        other_targets=target.get("others").maybe(lambda given: _read_other_targets(given, len(inputs), classes)),
    )
    score = target.get("score").maybe(lambda given: given.one_of((_AUTOMATIC, *scorings_for(task))))
    if score != _AUTOMATIC:
        dataset = replace(dataset, scoring=score) if score else with_usual_scoring(dataset)
    recipe = entry.get("preset").maybe(lambda given: _read_recipe(given, dataset))
    return replace(dataset, recipe=recipe, projection=_read_axes(entry["axes"], dataset))


def _read_other_targets(entry: Entry, rows: int, classes: tuple[str, ...] | None) -> OtherTargets:
    entry.only("names", "values", "place").require(classes is None, "left out, as there is only one column of classes")
    names = tuple(name.text() for name in entry["names"].up_to(MOST_TARGETS - 1, "further targets", least=1))
    return OtherTargets(names, entry["values"].numbers(rows, len(names)), entry["place"].whole(0, len(names)))


def _read_inputs(entry: Entry) -> Inputs:
    columns = [column.only(*_COLUMN_KEYS) for column in entry["inputs"].up_to(MAX_COLUMNS, "columns", least=1)]
    names = tuple(column["name"].text() for column in columns)
    entry["inputs"].require(len(set(names)) == len(names), "columns with different names")
    levels = tuple(map(_read_levels, columns))
    values = _read_rows(entry["rows"], names, levels)
    inputs = Inputs(names, values, levels, entry.get("named", True).flag())
    if any(levels) and entry.get("missing_labels", "fill").one_of(("keep", "fill")) == "fill":
        inputs = inputs.with_labels_filled(True)
    treated = [position for position, column in enumerate(columns) if column.value.keys() - {"name", "levels"}]
    return inputs.treated({names[i]: _read_treatment(columns[i], levels[i] is not None) for i in treated})


def _read_levels(column: Entry) -> Levels:
    if column.get("words", False).flag():
        return tuple(read_texts(column["levels"]).tolist())
    return column.get("levels").maybe(Entry.names)


def _read_treatment(column: Entry, is_text: bool) -> Treatment:
    choices = LABEL_GAPS if is_text else NUMBER_GAPS
    gaps = column.get("gaps", choices[0]).one_of(choices)
    treatment = Treatment(gaps, column.get("logarithm", False).flag(), column.get("words", False).flag())
    column.require(treatment == treatment.suiting(is_text), "treated in a way that suits its kind")
    return treatment


def _read_rows(rows: Entry, names: tuple[str, ...], levels: tuple[Levels, ...]) -> Floats:
    values = rows.numbers(None, len(names), gaps=True)
    rows.limit(len(values), MAX_ROWS, "rows")
    rows.limit(values.size, MAX_CELLS, "values")
    for name, column, known in zip(names, values.T, levels, strict=True):
        if known is not None:
            pause_point()
            codes = column[~np.isnan(column)]
            valid = (codes >= 0) & (codes < len(known)) & (codes == np.floor(codes))
            rows.require(valid.all(), f"positions in the list of levels, in column “{name:.60}”")
    return values


def _read_picture_shape(entry: Entry, inputs: Inputs) -> tuple[int, int]:
    height, width = (side.whole(1) for side in entry.each(2, 2))
    entry.require(height * width == len(inputs.names), "a height and width with one pixel for each input")
    return height, width


def _read_recipe(entry: Entry, dataset: Dataset) -> Recipe:
    name = entry.only("name", "size", "noise", "seed", "edited")["name"].text()
    if name not in PRESETS:
        raise too_new(f"this one has no preset called “{name:.60}”")
    entry.require(PRESETS[name].task == dataset.task, f"a preset for {dataset.task}")
    size, noise = entry["size"].whole_between(1, MAX_ROWS), entry["noise"].between(0, _LARGEST_NOISE)
    return Recipe(name, size, noise, entry["seed"].whole(0, _LARGEST_SEED), entry["edited"].flag())


def _read_axes(entry: Entry, dataset: Dataset) -> Projection:
    entry.only("kind", "across", "up", "through", "rows", "colour")
    last = len(dataset.inputs.names) - 1
    kind = entry.get("kind", "columns").one_of(("columns", "strip", "components"))
    across, up = entry["across"].whole(0, last), entry["up"].maybe(lambda given: given.whole(0, last))
    if kind == "components":
        entry.require(last > 0 or dataset.inputs.sentences, "columns, as there is only one input")
    else:
        entry.require(not {across, up} & set(dataset.inputs.sentences), "inputs that are not sentences")
        entry.require(across != up, "two different inputs")
        is_strip = up is None and dataset.classes is not None
        entry["kind"].require((kind == "strip") == is_strip, "strip for classes along one input, and only then")
    through = entry.get("through").maybe(lambda row: row.whole(0, len(dataset) - 1))
    return Projection(across, up, kind, through, entry.get("rows", False).flag(), entry.get("colour").maybe(Entry.text))
