"""A lesson and its pages, read from plain data. docs/lessons.md describes the keys."""

from dataclasses import dataclass, replace
from hashlib import sha256

from ..data.presets import PRESETS
from ..document.workspace import Workspace
from ..errors import InputError
from ..pausing import pause_point
from ..storage.entry import Entry
from .checks import DATA, FREEDOMS, WEIGHTS, Condition
from .figures import BEFORE, figure_named
from .points import SOURCES
from .prose import placeholders
from .spelling import known, one_or_more, with_keys
from .stage import SCREENS, Keys, Stage, StageReader, overlaid

MOST_PAGES, LONGEST_TEXT, LONGEST_TITLE = 200, 5000, 120
CONTROLS = (
    *("play", "forward", "back", "start", "end", "scrubber", "step_by", "longer"),
    *("canvas", "tools", "classes", "inside", "views", "chart", "arithmetic", "judge"),
    *("size", "noise", "test_share", "seed", "truth", "method"),
)
_PAGE_KEYS = ("title", "text", "scene", "point_at", "question", "choices", "answer", "conclusion")
_TASK_KEYS = ("task", "check", "free", "hint", "show")


@dataclass(frozen=True)
class LessonQuestion:
    text: str
    choices: tuple[str, ...]
    answer: int  # a position in `choices`


@dataclass(frozen=True)
class Task:
    text: str
    conditions: tuple[Condition, ...]
    free: frozenset[str]  # what the student may change on the way
    solution: Stage


@dataclass(frozen=True, eq=False)
class LessonPage:
    title: str
    text: str
    stage: Stage
    point_at: tuple[str, ...]
    question: LessonQuestion | None
    task: Task | None
    hint: str
    conclusion: str

    @property
    def figures(self) -> set[str]:
        """All that it quotes or checks."""
        texts = [self.text, self.hint, self.conclusion]
        texts += [self.question.text, *self.question.choices] if self.question else []
        checked = [each.name for each in self.task.conditions] if self.task else []
        return {*checked, *placeholders("\n".join([*texts, self.task.text if self.task else ""]))}


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: str
    pages: tuple[LessonPage, ...]
    stored: dict[str, str]

    @property
    def key(self) -> str:
        """Progress is kept under this, so it survives moving the file or rewording a page."""
        titles = [self.title, *(page.title for page in self.pages)]
        return sha256(ascii(titles).encode()).hexdigest()[:16]


def read_lesson(data: Keys, defaults: Workspace) -> Lesson:
    """`defaults` has the tabs and learners that exist. Raises `InputError`, naming the page and the cause."""
    entry = with_keys(Entry(data), ("title", "summary", "scene", "page", "stored"), "lesson key")
    title, summary = _words(entry["title"], LONGEST_TITLE), _words(entry.get("summary", ""), 300)
    stored = {name: each.text() for name, each in entry.get("stored", {}).items().items()}
    reader, base, pages = StageReader(defaults, stored), entry.get("scene", {}).table(), []
    for number, each in enumerate(entry["page"].up_to(MOST_PAGES, "pages", least=1), 1):
        pause_point()
        try:
            pages.append(_read_page(Entry(each.table()), base, reader, defaults))
        except InputError as error:
            name = each.value.get("title") if isinstance(each.value, dict) else None
            where = f"Page {number}, “{name:.60}”" if isinstance(name, str) and name else f"Page {number}"
            raise InputError(f"{where}. {error}") from None
    return Lesson(title, summary, tuple(pages), stored)


def _words(entry: Entry, most: int = LONGEST_TEXT) -> str:
    entry.limit(len(entry.text()), most, "characters")
    return entry.text().strip()


def _read_page(entry: Entry, base: Keys, reader: StageReader, defaults: Workspace) -> LessonPage:
    with_keys(entry, (*_PAGE_KEYS, *_TASK_KEYS), "page key")
    scene = overlaid(base, entry.get("scene", {}).table())
    stage, given = reader.read(scene), entry.value.keys()
    task = _read_task(entry, scene, stage, reader) if given & {"task", "check", "free", "show"} else None
    jobs = [stage.job, *([task.solution.job] if task else [])]
    targets = [*CONTROLS, *defaults.learners, *SCREENS, *PRESETS]
    targets += [setting.name for job in jobs for setting in job.learner.settings()]
    page = LessonPage(
        _words(entry["title"], LONGEST_TITLE),
        _words(entry.get("text", "")),
        stage,
        tuple(known(name, targets, "control") for name in one_or_more(entry.get("point_at", []))),
        _read_question(entry) if given & {"question", "choices", "answer"} else None,
        task,
        _words(entry.get("hint", "")),
        _words(entry.get("conclusion", "")),
    )
    for name in sorted(page.figures):
        figure_named(name.removeprefix(BEFORE), *jobs)
    return page


def _read_question(entry: Entry) -> LessonQuestion:
    choices = tuple(_words(each, 300) for each in entry["choices"].up_to(6, "choices", least=2))
    return LessonQuestion(_words(entry["question"]), choices, entry["answer"].whole(1, len(choices)) - 1)


def _read_task(entry: Entry, scene: Keys, stage: Stage, reader: StageReader) -> Task:
    show = entry["show"].table()
    try:
        solution = reader.read(overlaid(scene, show))
    except InputError as error:
        raise InputError(f"In “show”: {error}") from None
    if solution.place.viewport and "canvas" not in show and show.keys() & SOURCES:
        places = {solution.snapshot.tab: replace(solution.place, viewport=None)}
        solution = replace(solution, snapshot=replace(solution.snapshot, places=places))
    job, checks = solution.job, one_or_more(entry.get("check", []))
    if solution.snapshot.screen:
        entry.get("check").require(not checks, "left out when the task is to open a screen")
    elif solution.snapshot.tab != stage.snapshot.tab:
        checks.insert(0, f"tab = {solution.snapshot.tab}")
    elif job.learner.title != stage.job.learner.title:
        checks.insert(0, f"learner = {job.learner.title}")
    entry.get("check").require(checks or solution.snapshot.screen, "given, as the page has a task")
    conditions = tuple(Condition.read(text, job) for text in checks)
    freedoms = [*FREEDOMS, *(setting.name for setting in job.learner.settings())]
    free = {known(name, freedoms, "setting to leave free") for name in one_or_more(entry.get("free", []), 40)}
    free |= {*show, *show.get("settings", {}), *(each.name for each in conditions)}
    if show.keys() & {*SOURCES, "add_points"}:
        free.add(DATA)
    weights = job.learner.setting_for("initial_weights")
    if "stored" in free or (weights and weights.name in free):
        free.add(WEIGHTS)
    return Task(_words(entry["task"]), conditions, frozenset(free), solution)
