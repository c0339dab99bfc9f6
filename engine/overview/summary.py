"""A summary of every column of a data set. Whatever relates a column to the target is of the training rows only."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..data.column_edits import possible_inputs
from ..data.dataset import Dataset
from ..data.leaks import Leaks
from ..data.whole_table import unused_columns
from ..explain.notation import counted, digits_apart, figure, spell_day
from ..lazy import lazy
from ..pausing import pause_point
from .columns import Listed, listed_input, listed_targets, listed_unused
from .distributions import Distribution, Target, histogram, label_bars, word_bars
from .relations import Correlations, can_correlate, correlations, strength


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    listed: Listed
    gaps: int  # in all rows
    facts: tuple[str, ...]  # likewise; the first matter most
    distribution: Distribution | None  # of the training rows; a target's is of all rows
    strength: float | None  # None for a target, and for sentences


@dataclass(frozen=True, eq=False)
class Overview:
    dataset: Dataset
    summaries: Mapping[str, ColumnSummary]  # by name; unused columns are slow to read, so they may come later
    correlations: Correlations  # the target first, and then the inputs, the strongest first
    leaks: Leaks

    @classmethod
    def of(cls, dataset: Dataset) -> "Overview":
        """Of the targets and the inputs."""
        inputs = (listed_input(dataset, position) for position in range(len(dataset.inputs.names)))
        summaries = _summaries(dataset, listed_targets(dataset)) | _summaries(dataset, inputs)
        ordered = [dataset.target_name, *_strongest(summaries)]
        columns = {name: column for name in ordered if can_correlate(column := summaries[name].listed.plotted)}
        related = correlations(columns, np.flatnonzero(~dataset.is_test))
        return cls(dataset, summaries, related, Leaks.of(dataset))

    def with_unused_columns(self) -> "Overview":
        unused = _summaries(self.dataset, map(listed_unused, unused_columns(self.dataset)))
        return replace(self, summaries={**self.summaries, **unused})

    def with_unused_columns_of(self, earlier: "Overview") -> "Overview":
        """With what an overview of the same rows said of the columns that are unused now."""
        ours, theirs = self.dataset, earlier.dataset
        if ours.target is not theirs.target:
            return self
        kept = {name: earlier.summaries[name] for name in self.names if name in earlier.summaries}
        return replace(self, summaries={**kept, **self.summaries})

    @lazy
    def names(self) -> list[str]:
        """The names of all columns, with the targets first."""
        return [*self.dataset.target_names, *possible_inputs(self.dataset)]

    @lazy
    def strongest(self) -> list[str]:
        """The inputs, by how much each says of the target."""
        return _strongest({name: self.summaries[name] for name in self.dataset.inputs.names})

    @lazy
    def telling_pair(self) -> tuple[str, str]:
        """The columns that a scatter opens on: the two strongest inputs with many values, or one and the target."""
        inputs = self.strongest or list(self.dataset.inputs.names)
        spread = [name for name in inputs if _is_spread(self.summaries[name])] or inputs
        if self.dataset.classes is None or len(inputs) < 2:
            return spread[0], self.dataset.target_name
        pair = list(dict.fromkeys([*spread, *inputs]))[:2]
        across, up = sorted(pair, key=lambda name: (name not in spread, self.names.index(name)))
        return across, up


def _is_spread(summary: ColumnSummary) -> bool:
    column = summary.listed.plotted
    return column.levels is None and len(np.unique(column.values[:1000])) > min(10, len(column.values) // 2)


def _strongest(summaries: Mapping[str, ColumnSummary]) -> list[str]:
    inputs = {name: each.strength for name, each in summaries.items() if each.listed.role == "input"}
    return sorted((name for name in inputs if inputs[name] is not None), key=lambda name: -(inputs[name] or 0))


def _summaries(dataset: Dataset, columns: Iterable[Listed]) -> dict[str, ColumnSummary]:
    rows, class_count = np.flatnonzero(~dataset.is_test), len(dataset.classes) if dataset.classes else None
    target, summaries = Target(dataset.target[rows], class_count), {}
    for listed in columns:
        pause_point()
        shown, related = listed.column if listed.treatment.words else listed.plotted, None
        training = replace(shown, values=shown.values[rows])
        if listed.role == "target" and class_count:
            distribution = label_bars(shown, Target(dataset.target, class_count), in_order=True)
        elif listed.role == "target":
            distribution = histogram(shown, None)
        elif listed.treatment.words:
            distribution = word_bars(training, target)
        else:
            distribution = (histogram if shown.levels is None else label_bars)(training, target)
            pause_point()
            related = strength(training, target) if listed.role == "input" else None
        pause_point()
        gaps = int(np.isnan(listed.column.values).sum())
        summaries[listed.name] = ColumnSummary(listed, gaps, _facts(listed, dataset), distribution, related)
    return summaries


def _facts(listed: Listed, dataset: Dataset) -> tuple[str, ...]:
    column = listed.plotted if listed.treatment.words else listed.column
    values = column.values[~np.isnan(column.values)]
    if not len(values):
        return ("no values",)
    if listed.treatment.words:
        return f"{figure(values.mean(), 3)} words a row", "the most telling:"
    if column.levels is not None:
        sizes = np.bincount(values.astype(int))
        count = int(np.count_nonzero(sizes))
        if listed.role == "target":
            return counted(count, "class", "classes"), f"the largest has {sizes.max() / len(values):.1%}"
        commonest = "all different" if sizes.max() == 1 else f"commonest {column.levels[sizes.argmax()][:40]}"
        return counted(count, "label"), commonest
    low, high = float(values.min()), float(values.max())
    if column.is_date:
        return f"{spell_day(low)} to {spell_day(high)}", f"median {spell_day(float(np.median(values)))}"
    digits = digits_apart([low, high], 3)
    span = f"{figure(low, digits + 1)} to {figure(high, digits + 1)} {dataset.unit(listed.name)}".strip()
    if listed.logarithm:
        logs = listed.plotted.values
        return f"{listed.plotted.name}: {figure(np.nanmin(logs), 3)} to {figure(np.nanmax(logs), 3)}", f"from {span}"
    facts = span, f"mean {figure(values.mean(), digits)}", f"median {figure(float(np.median(values)), digits)}"
    return (*facts, f"sd {figure(values.std(ddof=1), 3)}") if len(values) > 1 else facts
