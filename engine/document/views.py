"""What a tab has on show, to and from a document's plain data. The tool and the selection are not kept."""

from typing import Any

from ..storage.entry import Entry
from .view_state import INSIDE, ViewState

_IDS = ("page", "judge_page", "chart", "enlarged")


def write_view(view: ViewState) -> dict[str, Any]:
    ids = {name: getattr(view, name) for name in _IDS if getattr(view, name)}
    return {"card": view.card, **ids, "switches": list(view.switches), "truth": view.truth}


def read_view(entry: Entry) -> ViewState:
    entry.only("card", *_IDS, "switches", "truth")
    ids: dict[str, Any] = {name: entry.get(name).maybe(Entry.text) for name in _IDS}
    switches = tuple(each.text() for each in entry.get("switches", []).each())
    return ViewState(entry.get("card", INSIDE).text(), switches=switches, truth=entry.get("truth", False).flag(), **ids)
