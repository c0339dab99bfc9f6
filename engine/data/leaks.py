"""Leaks, which make a score too good: an input that gives the target away, and twins on both sides of the split."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats, Ints
from ..explain.notation import counted
from ..pausing import pause_point
from ..tables.wording import quoted
from .dataset import Dataset
from .editing import erase
from .twins import find_twins

_FEWEST_ROWS, _FEWEST_MISTAKES = 30, 10  # with fewer, an input may be right every time by luck
_MOST_ROWS, _MOST_CELLS = 5000, 2_000_000
_FEW_VALUES = 12
# The share of the baseline's mistakes, or of the target's variance, that one input must remove.
_FOR_CLASSES, _FOR_GAPS, _FOR_NUMBERS, _FOR_A_COPY = 0.98, 0.9, 0.995, 0.9999


@dataclass(frozen=True)
class Giveaway:
    """An input that tells the target all by itself in the training rows."""

    name: str
    sentence: str


@dataclass(frozen=True)
class Copies:
    """The rows that repeat an earlier one."""

    count: int
    tested: int  # test rows that have a twin among the training rows

    @classmethod
    def among(cls, dataset: Dataset) -> "Copies | None":
        twins = None if dataset.source is None else find_twins(dataset.inputs, dataset.target)
        if twins is None:
            return None
        tested = np.isin(twins[dataset.is_test], twins[~dataset.is_test])
        return cls(int((twins != np.arange(len(twins))).sum()), int(tested.sum()))

    @property
    def sentence(self) -> str:
        copies = f"{counted(self.count, 'row')} are exact copies of others."
        if self.tested:
            return f"{copies} Models have already seen {self.tested:,} of the test rows, so test scores are too good."
        return f"{copies} Each stays with its twin, in the split and in folds, so that scores are honest."


@dataclass(frozen=True)
class Leaks:
    giveaways: tuple[Giveaway, ...] = ()
    copies: Copies | None = None

    @classmethod
    def of(cls, dataset: Dataset) -> "Leaks":
        return cls(tuple(giveaways(dataset)), Copies.among(dataset))


def without_copies(dataset: Dataset) -> Dataset:
    """The data with only the first of each set of twins."""
    twins = find_twins(dataset.inputs, dataset.target)
    if twins is None:
        return dataset
    single = erase(dataset, twins != np.arange(len(twins)))
    parted = (dataset.is_test != dataset.is_test[twins]).any()
    return single.resplit(dataset.test_share, dataset.split_seed) if parted else single


def giveaways(dataset: Dataset) -> list[Giveaway]:
    """The inputs of a table that are too good to be true. A preset or a drawing is meant to be as it is."""
    inputs = dataset.inputs
    if dataset.source is None or len(inputs.names) < 2:
        return []
    rows = _rows_to_judge(dataset)
    target, classifies = dataset.target[rows], dataset.classes is not None
    if len(rows) < _FEWEST_ROWS or (
        _baseline_mistakes(target) < _FEWEST_MISTAKES if classifies else not np.ptp(target)
    ):
        return []
    copies, measurements = {}, {}  # how each gives the target away, by name
    for position, name in enumerate(inputs.names):
        pause_point()
        column = inputs.values[rows, position]
        distinct, codes = np.unique(column, return_inverse=True)
        if len(distinct) < 2 or position in inputs.sentences:
            continue
        is_coded = inputs.levels[position] is not None or len(distinct) <= _FEW_VALUES
        if not classifies:
            if (_group_fit(codes, target) if is_coded else _line_fit(column, target)) >= _FOR_A_COPY:
                copies[name] = "it alone fixes the value"
            elif inputs.levels[position] is None and _line_fit(_ranks(column), _ranks(target)) >= _FOR_NUMBERS:
                measurements[name] = "it alone all but fixes the value"
        elif is_coded and _vote_skill(codes, target) >= _FOR_CLASSES:
            copies[name] = "it alone tells the class"
        elif _vote_skill(np.isnan(column).astype(int), target) >= _FOR_GAPS:
            copies[name] = "whether it is missing tells the class"
        elif not is_coded and _order_skill(column, target) >= _FOR_CLASSES:
            measurements[name] = "it alone tells the class"
    # Where several measurements would each do, or there is hardly another input, the task is just an easy one.
    found = copies | measurements if len(measurements) == 1 and len(inputs.names) > 2 else copies
    return [Giveaway(name, _sentence(name, how, dataset.target_name)) for name, how in found.items()]


def _sentence(name: str, how: str, target: str) -> str:
    return (
        f"{quoted(name)} gives {quoted(target)} away: in the training rows, {how}. "
        "Leave it out, unless it would be known before the answer is."
    )


def _rows_to_judge(dataset: Dataset) -> Ints:
    """A sample of the training rows, without copies. It is shuffled, so that the table's order breaks no tie."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~dataset.is_test))
    rows = rows[: min(_MOST_ROWS, _MOST_CELLS // len(dataset.inputs.names))]
    twins = find_twins(dataset.inputs.take(rows), dataset.target[rows])
    return rows if twins is None else rows[np.unique(twins)]


def _baseline_mistakes(classes: Ints) -> int:
    return len(classes) - int(np.bincount(classes).max())


def _vote_skill(groups: Ints, classes: Ints) -> float:
    """The share of the baseline's mistakes that go if each group answers its commonest class. A lone row is wrong."""
    width = int(classes.max()) + 1
    votes = np.bincount(groups * width + classes, minlength=(groups.max() + 1) * width).reshape(-1, width).max(axis=1)
    return 1 - (len(classes) - int(votes[votes > 1].sum())) / _baseline_mistakes(classes)


def _order_skill(column: Floats, classes: Ints) -> float:
    """The same for thresholds on a number. In its order, a stray row makes two needless changes of class."""
    changes = np.count_nonzero(np.diff(classes[np.argsort(column, kind="stable")]))
    needed = np.count_nonzero(np.bincount(classes)) - 1
    return float(1 - (changes - needed) / 2 / _baseline_mistakes(classes))


def _line_fit(column: Floats, target: Floats) -> float:
    """R² of a straight line. A gap counts as the mean."""
    x, y = np.nan_to_num(column - np.nanmean(column)), target - target.mean()
    lengths = np.linalg.norm(x) * np.linalg.norm(y)
    return float(x @ y / lengths) ** 2 if lengths else 0.0


def _group_fit(groups: Ints, target: Floats) -> float:
    """R² of the groups' means. A lone row is predicted by the mean of all."""
    sizes, centred = np.bincount(groups), target - target.mean()
    means = np.where(sizes > 1, np.bincount(groups, centred) / sizes, 0)
    return float(1 - np.square(centred - means[groups]).sum() / max(centred @ centred, 1e-300))


def _ranks(values: Array) -> Floats:
    """Equal values share their mean rank, and a gap stays one."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, (counts.cumsum() - counts / 2)[codes])
