"""Problems that are made from a document's own data, learner and step."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.run import CountedRun, WeightedRun
from ..core.settings import Setting
from ..data.dataset import MOST_ROWS_BY_HAND
from ..document.snapshot import Snapshot
from ..document.view_state import JUDGE, PREDICT, ViewState
from ..errors import InputError
from ..explain.formula import Formula
from ..explain.lines import Line, Place, WorkingOptions, lines_of
from ..explain.notation import lower_first, without_quoting
from ..explain.working import Block, Row, Rule, Section, ValueTable
from ..playback.frames import END, Scene
from .clues import gives_away, needs_its_work, numbers_in, work_in_symbols
from .exercise import Exercise, ExerciseQuestion, ExerciseTask, statement_of
from .results import Result, results_in, same, to_work_out

MOST_INPUTS, MOST_QUESTIONS = 8, 20
_MOST_WEIGHTS = 40


def task_of_document(snapshot: Snapshot) -> ExerciseTask:
    """What its tab has on show: the scores under Judge, the first new row under Predict, or else the step."""
    job, place = snapshot.workspace.job(snapshot.tab, snapshot.task), snapshot.places.get(snapshot.tab)
    view, step = snapshot.views.get(snapshot.tab, ViewState()), place.playhead.step if place else 1
    last = step >= END.step
    examples = snapshot.workspace.examples.get(job.dataset.task)
    examples = examples and examples.kept_for(job.dataset)
    if view.card == PREDICT and examples and len(examples.inputs):
        return ExerciseTask(job, None if last else step, examples.inputs.take([0]))
    if view.card == JUDGE:
        return ExerciseTask(job, None if last else step, scores=True)
    return ExerciseTask(job, None if last else max(step, 1))


def exercise_of_task(task: ExerciseTask, title: str = "", seed: int = 0) -> Exercise:
    """Raises `InputError` if the data is too large for paper, or there is nothing to work out."""
    dataset = task.job.dataset
    if len(dataset) > MOST_ROWS_BY_HAND or len(dataset.inputs.names) > MOST_INPUTS:
        raise InputError(
            f"A problem on paper can have up to {MOST_ROWS_BY_HAND} rows and {MOST_INPUTS} inputs, "
            f"but this data has {len(dataset):,} and {len(dataset.inputs.names):,}."
        )
    scene = task.scene()
    if task.is_of_step and scene.step.index > 1 and not isinstance(scene.run, WeightedRun | CountedRun):
        # Such a step rests on a state that a sheet cannot give, as the SVM's does on all its multipliers.
        task = replace(task, step=1)
        scene = task.scene()
    working = task.working(scene)
    lines = lines_of(working.sections, WorkingOptions())
    results = results_in(lines)
    worked = to_work_out(results)
    if not worked:
        raise InputError("This step has no arithmetic to ask for. Go to another step, or predict a row.")
    opening = [block for place, block in _blocks(working.sections) if place < worked[0].place[:2]]
    text = [_instruction(task, scene), *_settings(scene), *opening]
    seen = numbers_in(lines_of(statement_of(text, dataset), WorkingOptions(all_open=True)))
    text += [*_weights(task, scene, seen), *_rules(working.sections, worked)]
    statement = statement_of(text, dataset)
    questions = _questions(worked, results, working.sections, lines_of(statement, WorkingOptions(all_open=True)))
    title = title or task.job.learner.title
    return Exercise("", seed, title, task, scene, statement, questions, working)


def _blocks(sections: Sequence[Section]) -> list[tuple[Place, Block]]:
    """Without buttons and details."""
    return [
        ((number, at), block)
        for number, section in enumerate(sections)
        for at, block in enumerate(section.blocks)
        if isinstance(block, str | Rule | Formula | ValueTable)
    ]


def _instruction(task: ExerciseTask, scene: Scene) -> str:
    title, step = task.job.learner.title, f"{scene.run.units.step} {scene.step.index:,}"
    model = "the finished model" if scene.run.ended(scene.step.state) else f"the model after {step}"
    if task.query is not None:
        return f"{title} learns from these rows. Work out what {model} predicts for the example below."
    return f"{title} learns from these rows. " + (
        f"Work out the scores of {model}." if task.scores else f"Work out {step}."
    )


def _settings(scene: Scene) -> list[Block]:
    """The main ones, and any other that is not as the books have it."""
    learner = scene.job.learner
    unusual = learner.differences(type(learner)().for_task(learner.current_task).by_hand())
    listed = [
        f"{each.label}: {_written(each, getattr(learner, each.name))}."
        for each in learner.settings()
        if each.applies(learner) and each.purpose not in ("initial_weights", "run_length")
        if not each.rare or each.name in unusual
    ]
    return [" ".join(listed)] if listed else []


def _written(setting: Setting, value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else setting.kind.write(value)


def _weights(task: ExerciseTask, scene: Scene, seen: Sequence[float]) -> list[Block]:
    """Those that the work starts from, unless the statement has them already."""
    run = scene.run
    state = scene.step.before if task.is_of_step else scene.step.state
    if not isinstance(run, WeightedRun) or state is None:
        return []
    weights = run.weights(state).tolist()
    if len(weights) > _MOST_WEIGHTS or (len(weights) > 4 and all(any(same(w, each) for each in seen) for w in weights)):
        return []
    rows = [Row((run.weight_name(at), weight)) for at, weight in enumerate(weights)]
    return [
        "The weights before the step:" if task.is_of_step else "The model's weights:",
        ValueTable.of(("weight", "value"), rows),
    ]


def _rules(sections: Sequence[Section], worked: Sequence[Result]) -> list[Block]:
    """The working's own, and that of each formula, once."""
    first, values = worked[0].place[:2], [each.value for each in worked]
    rules: dict[str, tuple[Place, Rule]] = {}
    for place, block in _blocks(sections):
        if isinstance(block, Rule) and place >= first and not gives_away(f"{block.text} {block.remark}", values):
            rules[block.text] = place, block
    states_update = any("←" in text for text in rules)
    for each in worked:
        formula = each.formula
        if formula.assigns and states_update:
            continue
        if formula.rule and not any(text.endswith(formula.rule) for text in rules):
            rules[formula.rule] = each.place, Rule(f"{formula.name} {'←' if formula.assigns else '='} {formula.rule}")
    return [rule for _, rule in sorted(rules.values())]


def _questions(
    worked: Sequence[Result], results: dict[Place, Result], sections: Sequence[Section], statement: Sequence[Line]
) -> tuple[ExerciseQuestion, ...]:
    """All the results. Of too many, those that only fill a table are left out first."""
    if len(worked) > MOST_QUESTIONS:
        worked = [each for each in worked if not each.row or each.formula.assigns] or worked
    seen, questions = numbers_in(statement), []
    for each in worked[:MOST_QUESTIONS]:
        section = without_quoting(sections[each.place[0]].title)
        words = lower_first(section)
        if each.row and not each.formula.assigns:
            words += f", {each.row}"
        question = ExerciseQuestion.of(each, words)
        if needs_its_work(each, seen):
            question = question._replace(symbol=f"{question.symbol} = {work_in_symbols(each, results)}")
        questions.append(question)
    return tuple(questions)
