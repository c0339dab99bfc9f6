"""What a tab has on show, to and from a document's plain data. The tool and the selection are not kept."""

from typing import Any

from ..storage.entry import Entry
from .view_state import BESIDE_WORKING, FEWEST_DIGITS, INSIDE, MOST_DIGITS_SHOWN, ViewState

_IDS = ("page", "judge_page", "chart", "enlarged", "working")


def write_view(view: ViewState) -> dict[str, Any]:
    ids = {name: getattr(view, name) for name in _IDS if getattr(view, name)}
    return {"card": view.card, **ids, "switches": list(view.switches), "truth": view.truth, "digits": view.digits}


def read_view(entry: Entry) -> ViewState:
    entry.only("card", *_IDS, "switches", "truth", "digits")
    ids: dict[str, Any] = {name: entry.get(name).maybe(Entry.text) for name in _IDS}
    ids["working"] = entry.get("working").maybe(lambda given: given.one_of(BESIDE_WORKING))
    digits = entry.get("digits", ViewState.digits).whole(FEWEST_DIGITS, MOST_DIGITS_SHOWN)
    switches = tuple(each.text() for each in entry.get("switches", []).each())
    card, truth = entry.get("card", INSIDE).text(), entry.get("truth", False).flag()
    return ViewState(card, switches=switches, truth=truth, digits=digits, **ids)
