"""The place on the canvas that the user is asking about."""

from functools import lru_cache

from engine.pictures.why import Query
from gui.tab.canvas.canvas import Canvas

_query_of_row = lru_cache(maxsize=1)(Query.of_row)  # the same object, or each frame would ask anew


def asked_place(canvas: Canvas) -> tuple[float, float] | None:
    """The place of "Why?" if there is one, or else the pointer's."""
    dataset = canvas.context.dataset
    if dataset.projection.rows and not canvas.why_place:
        row = canvas.context.spotlight.pointed_index("row")
        return _query_of_row(dataset, row) if row is not None and row < len(dataset) else None
    if canvas.why_place or canvas.pointer is None:
        return canvas.why_place
    x, y = canvas.tidy_place(canvas.pointer).tolist()
    return x, y
