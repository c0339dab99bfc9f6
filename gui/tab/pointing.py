"""The place on the canvas that the user is asking about."""

from gui.tab.canvas.canvas import Canvas


def asked_place(canvas: Canvas) -> tuple[float, float] | None:
    """That of "Why?" if there is one, or else the pointer's."""
    if canvas.why_place or canvas.pointer is None:
        return canvas.why_place
    x, y = canvas.tidy_place(canvas.pointer).tolist()
    return x, y
