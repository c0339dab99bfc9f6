"""The menus on a column's card: what its values are taken for, and what its gaps become."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from engine.data import column_edits
from engine.data.dataset import Dataset
from engine.data.treatments import GAP_PHRASES
from engine.overview.columns import Listed
from gui.data.context import OverviewContext


def _offer(menu: QMenu, text: str, chosen: bool, action: Callable[[], object]) -> None:
    entry = menu.addAction(text.replace("&", "&&"))
    entry.setCheckable(True)
    entry.setChecked(chosen)
    if not chosen:
        entry.triggered.connect(lambda: action())


def list_kinds(menu: QMenu, context: OverviewContext, listed: Listed) -> None:
    name = listed.name

    def as_numbers(dataset: Dataset, logarithm: bool) -> Dataset:
        return column_edits.with_logarithm(column_edits.with_categories(dataset, name, False), name, logarithm)

    def as_text(dataset: Dataset, words: bool) -> Dataset:
        return column_edits.with_word_counts(column_edits.with_categories(dataset, name, True), name, words)

    kinds: dict[str, tuple[str, Callable[[Dataset], Dataset]]] = {}
    if listed.column.is_date:
        kinds["dates"] = "Dates", lambda dataset: dataset
    elif listed.could_be_numbers:
        kinds["numbers"] = "Numbers", partial(as_numbers, logarithm=False)
        kinds["logarithm"] = "Logarithm of the numbers", partial(as_numbers, logarithm=True)
    kinds["categories"] = "Categories", partial(as_text, words=False)
    if listed.column.levels is not None and not listed.could_be_numbers:
        kinds["word counts"] = "Word counts", partial(as_text, words=True)
    for kind, (text, make) in kinds.items():
        _offer(menu, text, kind == listed.kind, partial(context.edit, f"Treat {name} as {kind}", make))


def list_gap_choices(menu: QMenu, context: OverviewContext, listed: Listed) -> None:
    name = listed.name
    for gaps in column_edits.gap_choices(context.dataset, name):
        make = partial(column_edits.with_gaps, name=name, gaps=gaps)
        edit = partial(context.edit, f"Fill the gaps in {name}", make)
        _offer(menu, f"A gap becomes {GAP_PHRASES[gaps]}", gaps == listed.treatment.gaps, edit)
