"""The fixed vocabulary of figures that a lesson can quote in its text and check."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core.run import Step
from ..core.settings import Setting, never
from ..core.squares import SumsOfSquares
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..document.view_state import ViewState, id_in_words
from ..evaluation.assessment import Assessment, Assessor, ScoredRows
from ..evaluation.scoring import SCORINGS, Scoring, scoring_of
from ..evaluation.validation import CrossValidation, cross_validation
from ..explain.notation import figure, percent
from ..lazy import lazy
from ..pictures.judging import fresh_points, has_source
from ..playback.frames import Job, Position
from .spelling import known
from .uncertainty import UNCERTAINTY, uncertainty_figure

FOLDS = 5
BEFORE = "before."
Style = Literal["number", "sum", "count", "share", "word", "id", "flag"]


@dataclass(frozen=True, eq=False)
class Situation:
    """One place in one run, and what is open around it."""

    tab: str
    job: Job
    step: Step[Any, Any]
    phase: int
    assessment: Assessment
    view: ViewState

    @classmethod
    def replayed(cls, tab: str, job: Job, position: Position, view: ViewState) -> "Situation":
        """With a run of its own, which slow figures need: a tab's run belongs to that tab's worker."""
        run = job.begin()
        state = run.state_at(position.step)
        return cls(tab, job, Step(run, state, None), position.phase, Assessor(run, job.dataset).assess(state), view)

    @property
    def weights(self) -> Any:
        return self.step.run.weights(self.step.state)

    @lazy
    def sums(self) -> SumsOfSquares:
        return self.assessment.train.sums

    @lazy
    def fresh(self) -> ScoredRows | None:
        """The same new points as on the Scores page."""
        if not has_source(self.job.dataset):
            return None
        return Assessor(self.step.run, fresh_points(self.job.dataset), self.job.dataset).test_side(self.step.state)


class FigureValue(NamedTuple):
    value: Any  # None or NaN if it is undefined
    text: str


UNDEFINED = FigureValue(None, "–")


@dataclass(frozen=True)
class Figure:
    label: str
    measure: Callable[[Situation], Any]
    style: Style = "number"
    task: str | None = None  # the only one that it has a meaning for
    slow: bool = False  # it is measured on a worker
    write: Callable[[Any], str] | None = None
    in_chosen_score: bool = False  # its style is then that of the data set's score

    def read(self, situation: Situation) -> FigureValue:
        value = self.measure(situation) if self.task in (None, situation.job.dataset.task) else None
        if self.write:
            return FigureValue(value, self.write(value))
        style = _style(scoring_of(situation.job.dataset)) if self.in_chosen_score else self.style
        return UNDEFINED if value is None or value != value else FigureValue(value, written(value, style))


def _style(scoring: Scoring) -> Style:
    return "share" if scoring.is_share else "number"


def written(value: Any, style: Style) -> str:
    if style == "flag":
        return "yes" if value else "no"
    if style == "id":
        return ", ".join(map(id_in_words, value if isinstance(value, tuple) else [value]))
    if not isinstance(value, Real):
        return str(value)
    if style == "share":
        return percent(float(value)).replace(".0%", "%")
    return f"{value:,}" if style == "count" else figure(float(value), 4 if style == "sum" else 3)


def setting_text(setting: Setting, value: Any) -> str:
    """As the form has it. A setting that is not in the form has no spelling of its own."""
    return str(value) if setting.when is never else setting.kind.write(value)


def _of_side(side: str, measure: Callable[[ScoredRows], Any], situation: Situation) -> Any:
    rows = situation.fresh if side == "fresh" else getattr(situation.assessment, side)
    return measure(rows) if rows and len(rows.rows) else None


def _value(scoring: Scoring, rows: ScoredRows) -> float:
    return scoring.value(rows.predictions)


def _scores(side: str, title: str) -> dict[str, Figure]:
    def of_side(label: str, measure: Callable[[ScoredRows], Any], style: Style, task: str | None = None) -> Figure:
        return Figure(f"{title} {label}", partial(_of_side, side, measure), style, task, side == "fresh")

    figures = {
        each.id: of_side(each.name, partial(_value, each), _style(each), each.task) for each in SCORINGS.values()
    }
    figures["mistakes"] = of_side("mistakes", lambda rows: int(rows.wrong.sum()), "count", CLASSIFICATION)
    figures["loss"] = of_side("loss", lambda rows: rows.loss, "number")
    for name in ("score", "baseline"):
        figures[name] = replace(of_side(name, attrgetter(name), "number"), in_chosen_score=True)
    return {f"{side}_{name}": each for name, each in figures.items()}


def _cross_validated(now: Situation, scoring: Scoring | None = None) -> CrossValidation:
    dataset = replace(now.job.dataset, scoring=scoring.id) if scoring else now.job.dataset
    return cross_validation(now.job.learner.finished_at_once(), dataset, FOLDS)


def _cross_validated_figure(scoring: Scoring) -> Figure:
    label = f"Cross-validated {scoring.name}"
    return Figure(label, lambda now: _cross_validated(now, scoring).mean, _style(scoring), scoring.task, slow=True)


def _at(values: Any, position: int | None) -> float | None:
    return float(values[position]) if position is not None and position < len(values) else None


def _coefficient(position: int, now: Situation) -> float | None:
    return _at(getattr(now.step.model, "coefficients", ()), position)


def _uncertainty(name: str, now: Situation) -> float | None:
    return uncertainty_figure(name, now.step.model)


def _moved_start(now: Situation) -> bool:
    return now.job.origin is not None or now.job.learner.value_for("initial_weights") is not None


def _selected(now: Situation) -> str | None:
    position = now.view.selected_weight
    return None if position is None or position >= len(now.weights) else now.step.run.weight_name(position)


FIGURES: dict[str, Figure] = {
    **_scores("train", "Training"),
    **_scores("test", "Test"),
    **_scores("fresh", "Fresh-data"),
    **{f"cv_{each.id}": _cross_validated_figure(each) for each in SCORINGS.values()},
    "cv_score": Figure(
        "Cross-validated score", lambda now: _cross_validated(now).mean, slow=True, in_chosen_score=True
    ),
    "cv_baseline": Figure(
        "Cross-validated baseline", lambda now: _cross_validated(now).baseline, slow=True, in_chosen_score=True
    ),
    "score": Figure("Chosen score", lambda now: scoring_of(now.job.dataset).id, "id"),
    "sst": Figure("SST", lambda now: now.sums.sst, "sum", task=REGRESSION),
    "sse": Figure("SSE", lambda now: now.sums.sse, "sum", task=REGRESSION),
    "ssr": Figure("SSR", lambda now: now.sums.ssr, "sum", task=REGRESSION),
    "remainder": Figure("SST − SSE − SSR", lambda now: now.sums.remainder, task=REGRESSION),
    "ssr_share": Figure("SSR/SST", lambda now: now.sums.ssr / now.sums.sst if now.sums.sst else None, task=REGRESSION),
    "intercept": Figure("Intercept", partial(_coefficient, 0), task=REGRESSION),
    "slope": Figure("Slope", partial(_coefficient, 1), task=REGRESSION),
    **{
        name: Figure(label, partial(_uncertainty, name), task=REGRESSION, slow=True)
        for name, (label, _) in UNCERTAINTY.items()
    },
    "largest_weight": Figure("Largest weight", lambda now: np.abs(now.weights).max() if len(now.weights) else None),
    "neurons": Figure("Hidden neurons", lambda now: now.job.learner.hidden_neurons, "count"),
    "step": Figure("Step", lambda now: now.step.index, "count"),
    "phase": Figure("Part of the step", lambda now: now.phase, "count"),
    "epoch": Figure("Epoch", lambda now: now.step.epoch, "count"),
    "finished": Figure("At the end of the run", lambda now: now.step.run.ended(now.step.state), "flag"),
    "converged": Figure("The run has converged", lambda now: now.step.state.stopped == "converged", "flag"),
    "diverged": Figure("The run has diverged", lambda now: now.step.state.stopped == "diverged", "flag"),
    "moved_start": Figure("It starts from weights that you chose", _moved_start, "flag"),
    "points": Figure("Points", lambda now: len(now.job.dataset), "count"),
    "train_points": Figure("Training points", lambda now: len(now.assessment.train.rows), "count"),
    "test_points": Figure("Test points", lambda now: len(now.assessment.test.rows), "count"),
    "preset": Figure("Data", lambda now: now.job.dataset.recipe and now.job.dataset.recipe.preset, "word"),
    "noise": Figure("Noise", lambda now: now.job.dataset.recipe and now.job.dataset.recipe.noise),
    "data_seed": Figure("Data seed", lambda now: now.job.dataset.recipe and now.job.dataset.recipe.seed, "count"),
    "test_share": Figure("Test share", lambda now: now.job.dataset.held_out_share, "share"),
    "tab": Figure("Tab", lambda now: now.tab, "word"),
    "learner": Figure("Method", lambda now: now.job.learner.title, "word"),
    "view": Figure("View", lambda now: now.view.page, "id"),
    "switch": Figure("Switched on", lambda now: now.view.switches or None, "id"),
    "chart": Figure("Chart", lambda now: now.view.chart, "id"),
    "judge": Figure("Judge page", lambda now: now.view.open_judge_page, "id"),
    "truth": Figure("The truth is shown", lambda now: now.view.truth, "flag"),
    "asked_why": Figure("A place is picked with Why?", lambda now: now.view.why is not None, "flag"),
    "selected": Figure("Selected weight", _selected, "word"),
}


def figure_named(name: str, *jobs: Job) -> Figure:
    """One of `FIGURES`, a weight by its number, or a setting of these jobs' learners."""
    if weight := re.fullmatch(r"weight_([0-9]{1,7})", name):
        return Figure(f"Weight {weight[1]}", lambda now: _at(now.weights, int(weight[1])))
    settings = {setting.name: setting for job in jobs for setting in job.learner.settings()}
    if known(name, [*FIGURES, *settings], "figure") in FIGURES:
        return FIGURES[name]
    values = [getattr(job.learner, name) for job in jobs if hasattr(job.learner, name)]
    if isinstance(values[0], bool):
        return Figure(settings[name].label, lambda now: getattr(now.job.learner, name), "flag")
    return Figure(
        settings[name].label, lambda now: getattr(now.job.learner, name), write=partial(setting_text, settings[name])
    )


def is_slow(name: str) -> bool:
    return name in FIGURES and FIGURES[name].slow


def measure(names: Iterable[str], situation: Situation) -> dict[str, FigureValue]:
    """A figure that the situation does not have is undefined."""
    settings = {setting.name for setting in situation.job.learner.settings()}
    with np.errstate(all="ignore"):
        return {
            name: figure_named(name, situation.job).read(situation)
            if name in FIGURES or name in settings or name.startswith("weight_")
            else UNDEFINED
            for name in names
        }
