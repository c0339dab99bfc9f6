"""A lesson as it is being written: plain data, so that keys which the editor does not show are kept."""

from dataclasses import dataclass, field, replace

from ..document.workspace import Workspace
from ..errors import InputError
from ..storage.entry import Entry
from .lesson import LECTURERS_KEYS, MOST_PAGES, control_names, read_lesson
from .stage import TURNED_OFF, Keys, overlaid

_ORIGIN = "# origin"  # a page's position in the file that it was read from; this key is never written


@dataclass(frozen=True)
class LessonDraft:
    title: str = "My lesson"
    summary: str = ""
    pages: tuple[Keys, ...] = ()  # each has its whole scene, with the lesson's own folded in
    stored: dict[str, str] = field(default_factory=dict)
    # The file that it was read from, if any.
    written: Keys = field(default_factory=dict, compare=False)
    text: str = field(default="", compare=False)

    @classmethod
    def of_file(cls, keys: Keys, text: str) -> "LessonDraft":
        """`keys` is the data in `text`. Only its outline is checked, as a draft may not yet be a valid lesson."""
        entry = Entry(keys)
        base, pages = entry.get("scene", {}), []
        for position, page in enumerate(entry.get("page", []).each()):
            scene = overlaid(base.table(), page.get("scene", {}).table())
            pages.append(page.value | {"title": page["title"].text(), "scene": scene, _ORIGIN: position})
        stored = {name: each.text() for name, each in entry.get("stored", {}).items().items()}
        return cls(entry["title"].text(), entry.get("summary", "").text(), tuple(pages), stored, keys, text)

    @property
    def origins(self) -> list[int | None]:
        """Each page's position in `text`. None is a new page."""
        return [page.get(_ORIGIN) for page in self.pages]

    def keys(self) -> Keys:
        """As a file holds them, with only the stored data that is still in use."""
        base = self._shared_scene()
        used = {page.get(part, {}).get("stored") for page in self.pages for part in ("scene", "show")}
        keys = {
            "title": self.title,
            "summary": self.summary,
            "scene": base,
            "page": [self._page_keys(page, base) for page in self.pages],
            "stored": {name: text for name, text in self.stored.items() if name in used},
        }
        optional = {"summary", "scene", "stored"} - self.written.keys()
        return {key: value for key, value in keys.items() if value or key not in optional}

    def keys_for_students(self, defaults: Workspace) -> Keys:
        """Without anything that gives a page away. Raises `InputError` if either copy would not open."""
        pages = []
        for keys, page in zip(self.pages, read_lesson(self.keys(), defaults).pages, strict=True):
            kept = {key: value for key, value in keys.items() if key not in (*LECTURERS_KEYS, _ORIGIN, "point_at")}
            # The others are settings of the learner that Show me opens.
            if targets := [name for name in page.point_at if name in control_names(defaults, page.stage.job)]:
                kept["point_at"] = targets
            pages.append(kept | {"scene": {}} if page.practice else kept)
        keys = {"for_students": True} | LessonDraft(self.title, self.summary, tuple(pages), self.stored).keys()
        read_lesson(keys, defaults)
        return keys

    def _shared_scene(self) -> Keys:
        """The file's own, less any key that a page lacks and cannot turn off. The other pages then state it."""
        base = self.written.get("scene", {})
        unwanted = {key for page in self.pages for key in overlaid(base, page["scene"]).keys() - page["scene"].keys()}
        return {key: value for key, value in base.items() if key in TURNED_OFF or key not in unwanted}

    def _page_keys(self, page: Keys, base: Keys) -> Keys:
        whole, origin = page["scene"], page.get(_ORIGIN)
        keys = {key: value for key, value in page.items() if key != _ORIGIN}
        written = {} if origin is None else self.written["page"][origin]
        scene = written.get("scene", {})
        if overlaid(self.written.get("scene", {}), scene) != whole:  # it was taken from the window
            scene = whole
        inherited = overlaid(base, scene)
        scene = scene | {key: value for key, value in whole.items() if key not in inherited}
        keys["scene"] = scene | {key: TURNED_OFF[key] for key in inherited if key not in whole}
        if not keys["scene"] and "scene" not in written:
            del keys["scene"]
        return keys

    def with_page(self, position: int, scene: Keys, stored: dict[str, str]) -> "LessonDraft":
        if len(self.pages) >= MOST_PAGES:
            raise InputError(f"A lesson can have up to {MOST_PAGES} pages.")
        page = {"title": f"Page {len(self.pages) + 1}", "text": "", "scene": scene}
        return replace(self, pages=(*self.pages[:position], page, *self.pages[position:]), stored=self.stored | stored)

    def changed(self, position: int, stored: dict[str, str] | None = None, **keys: object) -> "LessonDraft":
        """A key that is set to None is removed."""
        page = {key: value for key, value in (self.pages[position] | keys).items() if value is not None}
        pages = (*self.pages[:position], page, *self.pages[position + 1 :])
        return replace(self, pages=pages, stored=self.stored | (stored or {}))

    def alone(self, position: int) -> "LessonDraft":
        """A lesson of that one page."""
        page = {key: value for key, value in self.pages[position].items() if key != _ORIGIN}
        return LessonDraft(self.title, pages=(page,), stored=self.stored)

    def without(self, position: int) -> "LessonDraft":
        return replace(self, pages=(*self.pages[:position], *self.pages[position + 1 :]))

    def moved(self, position: int, to: int) -> "LessonDraft":
        others = self.without(position).pages
        return replace(self, pages=(*others[:to], self.pages[position], *others[to:]))
