"""The best question about each of the user's columns, in one node."""

from typing import NamedTuple

from ...core.model import Schema
from ...explain.expression import Mark
from .candidates import NodeSearch
from .formulas import question, ratio_formulas
from .working import candidate_mark


class ColumnGain(NamedTuple):
    name: str
    question: str
    gain: float
    ratio: float | None  # if gain ratio decides
    wins: bool
    mark: Mark

    @property
    def merit(self) -> float:
        """What the columns are compared by."""
        return self.gain if self.ratio is None else self.ratio


def gains_by_column(schema: Schema, search: NodeSearch) -> list[ColumnGain]:
    """For each column that was tried and can part the node's rows, in the order of the table."""
    preparation, best = schema.preparation, dict[int, ColumnGain]()
    for scan in map(search.scan, sorted(search.tried)):
        if not len(scan.cuts):
            continue
        (stump, _, wins), source = search.candidate(scan, scan.best), preparation.features[scan.feature].source
        ratio = ratio_formulas(stump, 0)[1].result if search.grower.rules.by_ratio else None
        asked = question(schema, stump, 0)
        found = ColumnGain(preparation.names[source], asked, stump.gain[0], ratio, bool(wins), candidate_mark(stump))
        if source not in best or (found.wins, found.merit) > (best[source].wins, best[source].merit):
            best[source] = found
    return list(best.values())
