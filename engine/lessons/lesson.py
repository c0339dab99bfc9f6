"""A lesson and its pages, read from plain data. docs/lessons.md describes the keys."""

from dataclasses import dataclass, replace
from hashlib import sha256

from ..data.presets import PRESETS
from ..document.workspace import Workspace
from ..errors import InputError
from ..exercises.answers import read_answer
from ..exercises.exercise import Exercise
from ..exercises.kinds import exercise_of_kind
from ..explain.notation import figure
from ..pausing import pause_point
from ..playback.frames import Job
from ..storage.entry import Entry
from .checks import DATA, FREEDOMS, WEIGHTS, Condition
from .figures import BEFORE, figure_named
from .points import SOURCES, same_points
from .prose import placeholders, verbatim
from .spelling import known, one_or_more, with_keys
from .stage import SCREENS, Keys, Stage, StageReader, overlaid

MOST_PAGES, LONGEST_TEXT, LONGEST_TITLE = 200, 5000, 120
CONTROLS = (
    *("play", "forward", "back", "start", "end", "scrubber", "step_by", "longer"),
    *("canvas", "tools", "classes", "inside", "views", "chart", "arithmetic", "judge"),
    *("size", "noise", "test_share", "seed", "truth", "method"),
)
MOST_CHOICES, LONGEST_CHOICE, MOST_SEED = 6, 300, 999_999
USUAL_TOLERANCE = 0.01  # as a share of the answer
_PAGE_KEYS = ("title", "text", "scene", "point_at", "question", "choices", "task", "hint", "practice")
# What gives a page away, and so is not in a copy for students.
LECTURERS_KEYS = ("answer", "tolerance", "check", "free", "show", "conclusion")


@dataclass(frozen=True)
class LessonQuestion:
    """A student's answer is text: a choice's number, from 1, or what was typed."""

    text: str
    choices: tuple[str, ...]  # none if it asks for a number
    answer: float | None  # a position in `choices`, or the number; None in a copy for students
    tolerance: float = 0.0

    def accepts(self, given: str) -> bool:
        if self.answer is None:
            return False
        if self.choices:
            return given == str(int(self.answer) + 1)
        try:
            return abs(read_answer(given) - self.answer) <= self.tolerance + 1e-9 * abs(self.answer)
        except InputError:
            return False

    def in_words(self, given: str) -> str:
        """As a page's text."""
        return {str(number): text for number, text in enumerate(self.choices, 1)}.get(given, verbatim(given))

    @property
    def answer_in_words(self) -> str:
        assert self.answer is not None
        return self.choices[int(self.answer)] if self.choices else figure(self.answer, 12)


@dataclass(frozen=True)
class Task:
    text: str
    conditions: tuple[Condition, ...] = ()
    free: frozenset[str] = frozenset()  # what the student may change on the way
    solution: Stage | None = None  # what Show me gives
    ends_on: str | None = None  # the tab or screen on which it is judged; None in a copy for students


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
    practice: Exercise | None = None

    @property
    def asks(self) -> bool:
        """Whether there is more to do than read."""
        return bool(self.question or self.task or self.practice)

    @property
    def goal(self) -> Stage:
        """The scene that a student's may differ from only as the task allows."""
        return (self.task and self.task.solution) or self.stage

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
    for_students: bool = False  # it holds no answers, so it records a student's without judging them

    @property
    def fingerprint(self) -> str:
        """Of what is asked, so answers are only ever matched with their own questions. Both copies have the same."""
        asked = [
            (
                page.title,
                page.question and (page.question.text, page.question.choices),
                page.task and page.task.text,
                page.practice and (page.practice.kind, page.practice.seed),
            )
            for page in self.pages
        ]
        return sha256(ascii([self.title, asked]).encode()).hexdigest()[:16]

    @property
    def key(self) -> str:
        """Earlier releases kept finished pages under this."""
        titles = [self.title, *(page.title for page in self.pages)]
        return sha256(ascii(titles).encode()).hexdigest()[:16]


def read_lesson(data: Keys, defaults: Workspace) -> Lesson:
    """`defaults` has the tabs and learners that exist. Raises `InputError`, naming the page and the cause."""
    entry = with_keys(Entry(data), ("title", "summary", "scene", "page", "stored", "for_students"), "lesson key")
    for_students = entry.get("for_students", False).flag()
    title, summary = _words(entry["title"], LONGEST_TITLE), _words(entry.get("summary", ""), 300)
    stored = {name: each.text() for name, each in entry.get("stored", {}).items().items()}
    reader, base, pages = StageReader(defaults, stored), entry.get("scene", {}).table(), []
    for number, each in enumerate(entry["page"].up_to(MOST_PAGES, "pages", least=1), 1):
        pause_point()
        try:
            pages.append(_read_page(Entry(each.table()), base, reader, defaults, for_students))
        except InputError as error:
            name = each.value.get("title") if isinstance(each.value, dict) else None
            where = f"Page {number}, “{name:.60}”" if isinstance(name, str) and name else f"Page {number}"
            raise InputError(f"{where}. {error}") from None
    return Lesson(title, summary, tuple(pages), stored, for_students)


def _words(entry: Entry, most: int = LONGEST_TEXT) -> str:
    entry.limit(len(entry.text()), most, "characters")
    return entry.text().strip()


def _needed(entry: Entry, key: str, advice: str) -> Entry:
    """The editor shows these refusals too, so they speak of the page and not of a damaged file."""
    if entry.value.get(key) in (None, []):
        raise InputError(advice)
    return entry[key]


def _read_page(entry: Entry, base: Keys, reader: StageReader, defaults: Workspace, for_students: bool) -> LessonPage:
    given = with_keys(entry, (*_PAGE_KEYS, *LECTURERS_KEYS), "page key").value.keys()
    if for_students and (secret := given & set(LECTURERS_KEYS)):
        raise InputError(f"A copy for students cannot have “{min(secret)}”.")
    has_question = given & {"question", "choices", "answer", "tolerance"}
    has_task = given & {"task", "check", "free", "show"}
    scene, practice = overlaid(base, entry.get("scene", {}).table()), entry.get("practice").maybe(_read_practice)
    if practice and (has_question or has_task):
        raise InputError("A practice page cannot have a question or a task as well.")
    stage = Stage(practice.snapshot(defaults), practice.view) if practice else reader.read(scene)
    task = None
    if has_task:
        text = _words(_needed(entry, "task", "The task needs words that say what to do."))
        task = Task(text) if for_students else _read_task(text, entry, scene, stage, reader, defaults)
    jobs = [stage.job, *([task.solution.job] if task and task.solution else [])]
    targets = control_names(defaults, *jobs)
    page = LessonPage(
        _words(entry["title"], LONGEST_TITLE),
        _words(entry.get("text", "")),
        stage,
        tuple(known(name, targets, "control") for name in one_or_more(entry.get("point_at", []))),
        _read_question(entry, for_students) if has_question else None,
        task,
        _words(entry.get("hint", "")),
        _words(entry.get("conclusion", "")),
        practice,
    )
    for name in sorted(page.figures):
        figure_named(name.removeprefix(BEFORE), *jobs)
    return page


def control_names(defaults: Workspace, *jobs: Job) -> list[str]:
    """All that a page with these jobs can point at."""
    settings = [setting.name for job in jobs for setting in job.learner.settings()]
    return [*CONTROLS, *settings, *defaults.learners, *SCREENS, *PRESETS]


def _read_practice(entry: Entry) -> Exercise:
    with_keys(entry, ("kind", "seed"), "practice key")
    return exercise_of_kind(entry["kind"].text(), entry.get("seed", 1).whole_between(0, MOST_SEED))


def _read_question(entry: Entry, for_students: bool) -> LessonQuestion:
    text = _words(_needed(entry, "question", "The question needs words."))
    choices: tuple[str, ...] = ()
    if "choices" in entry.value:
        choices = tuple(_words(each, LONGEST_CHOICE) for each in entry["choices"].up_to(MOST_CHOICES, "choices"))
        if len(choices) < 2:
            raise InputError("The question needs at least two choices.")
    if for_students:
        return LessonQuestion(text, choices, None)
    answer = _needed(entry, "answer", "The question needs its right answer.")
    if choices:
        return LessonQuestion(text, choices, answer.whole(1, len(choices)) - 1)
    tolerance = entry.get("tolerance", USUAL_TOLERANCE * abs(answer.number())).number(0)
    return LessonQuestion(text, (), answer.number(), tolerance)


def _read_solution(show: Keys, scene: Keys, reader: StageReader) -> Stage:
    try:
        solution = reader.read(overlaid(scene, show))
    except InputError as error:
        raise InputError(f"In “show”: {error}") from None
    if solution.place.viewport and "canvas" not in show and show.keys() & SOURCES:
        places = {solution.snapshot.tab: replace(solution.place, viewport=None)}
        solution = replace(solution, snapshot=replace(solution.snapshot, places=places))
    return solution


def _read_task(text: str, entry: Entry, scene: Keys, stage: Stage, reader: StageReader, defaults: Workspace) -> Task:
    show = entry.get("show", {}).table()
    solution = _read_solution(show, scene, reader) if "show" in entry.value else None
    goal, checks = solution or stage, one_or_more(entry.get("check", []))
    if goal.snapshot.screen:
        if checks or not solution:
            raise InputError(f"A task on {goal.snapshot.screen} has a Show me that opens it, and no check.")
    elif goal.snapshot.tab != stage.snapshot.tab:
        checks.insert(0, f"tab = {goal.snapshot.tab}")
    elif goal.job.learner.title != stage.job.learner.title:
        checks.insert(0, f"learner = {goal.job.learner.title}")
    elif not checks:
        raise InputError("A check must be given, as the page has a task.")
    conditions = tuple(Condition.read(each, goal.job) for each in checks)
    named_tabs = (str(each.goal) for each in conditions if (each.name, each.relation) == ("tab", "="))
    ends_on = goal.title if solution else known(next(named_tabs, goal.title), defaults.learners, "tab")
    return Task(text, conditions, _read_free(entry, stage, goal, conditions), solution, ends_on)


def _read_free(entry: Entry, stage: Stage, goal: Stage, conditions: tuple[Condition, ...]) -> frozenset[str]:
    show, learner = entry.get("show", {}).table(), goal.job.learner
    settings = [setting.name for setting in learner.settings()]
    listed = one_or_more(entry.get("free", []), 40)
    free = {known(name, [*FREEDOMS, *settings], "setting to leave free") for name in listed}
    if not entry.value.keys() & {"show", "free"}:  # nothing says how it is to be done
        free.update(settings)
    free |= {*show, *show.get("settings", {}), *(each.name for each in conditions)}
    stores_only_weights = "stored" in show and same_points(goal.job.dataset, stage.job.dataset)
    if "add_points" in show or (show.keys() & SOURCES and not stores_only_weights):
        free.add(DATA)
    weights = learner.setting_for("initial_weights")
    if "stored" in free or (weights and weights.name in free):
        free.add(WEIGHTS)
    return frozenset(free)
