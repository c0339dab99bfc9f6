"""What a tab has on show, as plain data. Widgets mirror it, and lessons and `fitscope render` set it.

Cards, pages, charts, switches and tools are named by ids. Lesson files and scripts hold these ids, so an id never
changes, while the label on screen is free to.
"""

from dataclasses import dataclass

from ..explain.expression import Mark
from ..explain.notation import DIGITS

# The cards that take turns beside the canvas.
INSIDE, JUDGE, VALUES, PREDICT, REFERENCE = "inside", "judge", "values", "predict", "reference"
WORKING = "working"  # the Working page, as a view
BESIDE_DIAGRAM, BESIDE_CANVAS = BESIDE_WORKING = "diagram", "canvas"
FEWEST_DIGITS, MOST_DIGITS_SHOWN = 2, 10
# A learner's tab has these panes, INSIDE for the cards that take turns, and WORKING. Any one can fill the window.
CANVAS, CHART, ARITHMETIC = "canvas", "chart", "arithmetic"
TOOL_IDS = ("point", "brush", "move", "erase", "why")

# Version 1 used labels. Apart from these, an id is its version-1 label in lower case, with _ for each space.
_IDS_BY_LABEL = {
    "why?": "why",
    "say": "alpha",
    "duels": "machines",
    "degrees 1–3": "low_degrees",
    "x²": "squares",
    "x₁·x₂": "product",
    "sin πx": "sines",
    "all": "whole_tab",
}
_ACRONYMS = ("roc", "sse", "ssr", "sst")


@dataclass(frozen=True)
class ViewState:
    """A page or chart that is None, or is not on offer, gives the first one. A tool that is None stays as it is."""

    card: str = INSIDE
    page: str | None = None  # of the learner's own card
    judge_page: str | None = None
    chart: str | None = None
    switches: tuple[str, ...] = ()  # the pages' tick boxes and choices that are on
    tool: str | None = None
    truth: bool = False  # whether the preset's true boundary or curve is drawn
    why: tuple[float, float] | None = None  # the place whose prediction is explained
    selected: Mark | None = None
    threshold: float | None = None  # one that is being tried on Rows or ROC, and has not been kept
    experiment: str | None = None  # on the Experiments tab
    working: str | None = None  # while the Working page is open, what is beside it: one of BESIDE_WORKING
    digits: int = DIGITS  # significant ones, in the working
    enlarged: str | None = None  # the pane that fills the window

    @property
    def open_judge_page(self) -> str | None:
        return self.judge_page if self.card == JUDGE else None

    @property
    def selected_weight(self) -> int | None:
        mark = self.selected
        return mark.key if mark and mark.kind == "weight" and isinstance(mark.key, int) else None


def id_of_label(label: str) -> str:
    """The id of the thing that had this label in version 1. An id is returned as it is."""
    label = label.casefold()
    return _IDS_BY_LABEL.get(label, label.replace(" ", "_"))


def id_in_words(name: str) -> str:
    """An id as a sentence shows it: “Hidden view” for `hidden_view`."""
    return name.upper() if name in _ACRONYMS else name.replace("_", " ").capitalize()
