"""What the preview says of a table's columns."""

from dataclasses import dataclass

from ..pausing import pause_point
from ..tables import Table, case_variants
from .columns import Column


@dataclass(frozen=True, eq=False)
class TableSummary:
    table: Table
    missing: dict[str, int]
    variants: dict[str, list[tuple[str, ...]]]  # labels that differ only by case

    @classmethod
    def of(cls, table: Table) -> "TableSummary":
        missing = {}
        for name in table.columns:
            pause_point()
            missing[name] = int(table.missing(name).sum())
        return cls(table, missing, case_variants(table))

    def cell(self, name: str, row: int) -> str:
        """Empty if it is missing."""
        values, kind = self.table.columns[name], self.table.kinds[name]
        return values[row] or "" if kind == "text" else Column(name, values, None, kind == "date").spell(values[row])
