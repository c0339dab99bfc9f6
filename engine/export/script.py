"""A scikit-learn script or notebook that does what a learner does."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import roles
from ..core.class_weights import BALANCED
from ..core.equivalent import class_order, usable_labels
from ..core.learner import Learner
from ..core.model import ProbabilityModel
from ..core.run import Run
from ..core.source import ByRelease, Call, Code, Writer, comment
from ..data.dataset import Dataset
from ..playback.frames import Job
from .script_data import Rows, as_csv, from_csv, inline
from .script_preparation import preparing_notes, preparing_steps
from .script_score import chosen_score

MOST_INLINE_CELLS = 5000  # from the window, more go into a CSV file beside the script


@dataclass(frozen=True)
class Program:
    """An exported program, which can be written as a script or as a notebook."""

    title: str
    imports: str
    sections: dict[str, str]  # source, by heading

    def script(self) -> str:
        parts = [f"# ---- {heading} ----\n\n{source}" for heading, source in self.sections.items()]
        return "\n\n".join([f'"""{self.title}"""', self.imports, *parts]) + "\n"

    def notebook(self) -> str:
        texts = [("markdown", f"# {self.title.rstrip('.')}"), ("code", self.imports)]
        for heading, source in self.sections.items():
            texts += [("markdown", f"## {heading}"), ("code", source)]
        cells: list[dict[str, Any]] = [
            {"cell_type": kind, "id": f"cell-{i}", "metadata": {}, "source": text.splitlines(keepends=True)}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for i, (kind, text) in enumerate(texts)
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        book = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(book, indent=1, ensure_ascii=False) + "\n"


def sklearn_script(learner: Learner[Any], X: Any, y: Any, *, positive: Any = None, fill_labels: bool = False) -> str:
    """The source of a scikit-learn script that fits the learner's nearest equivalent to this data.

    The script includes the data, and leaves in `model` a fitted estimator that takes raw rows. The arguments after
    `learner` are those of `fit`.
    """
    problem = learner.problem(X, y, positive, fill_labels)
    target = problem.target
    notes = []
    if problem.classes is not None:
        labels = usable_labels(problem.classes)
        if labels is None:
            labels = np.array([str(label) for label in problem.classes], dtype=object)
            notes.append("scikit-learn takes only text or whole numbers as classes, so these have become text.")
        target = labels[target]
    rows = Rows(problem.inputs, target, problem.target_names or (problem.target_name,))
    writer = Writer()
    return _program(learner, learner.begin(problem), rows, writer, inline(rows, writer), notes).script()


def _rows_of(job: Job) -> Rows:
    dataset = job.dataset
    classes = dataset.classes
    target = dataset.all_targets if classes is None else np.array(classes, dtype=object)[dataset.target]
    return Rows(dataset.inputs, target, dataset.target_names, dataset.is_test if dataset.is_test.any() else None)


def needs_data_file(job: Job) -> bool:
    return job.dataset.inputs.values.size + job.dataset.all_targets.size > MOST_INLINE_CELLS


def data_file(job: Job) -> str:
    return as_csv(_rows_of(job))


def program_for(job: Job, data_name: str, notebook: bool = False) -> Program:
    """The program for a job, with its own split. If it `needs_data_file`, it reads `data_name` from its folder."""
    dataset = job.dataset
    rows = _rows_of(job)
    writer = Writer()
    run = job.begin()
    if needs_data_file(job):
        beside = Code(f"Path(__file__).with_name({writer.write(data_name)})", ("from pathlib import Path",))
        data = from_csv(rows, writer, data_name if notebook else beside)
    else:
        data = inline(rows, writer)
    notes = [f"{name!r} is a date, in seconds since 1970." for name in dataset.dates]
    if dataset.sampled_from:
        notes.append(f"These rows are Fitscope's sample of a table of {dataset.sampled_from:,}.")
    return _program(job.learner, run, rows, writer, data, notes, dataset)


def _program(
    learner: Learner[Any],
    run: Run[Any, Any],
    rows: Rows,
    writer: Writer,
    data: str,
    data_notes: list[str],
    dataset: Dataset | None = None,
) -> Program:
    """`dataset` is the window's, whose chosen score is printed too."""
    equivalent = roles.sklearn_equivalent(learner, run)
    steps = [*preparing_steps(rows, run.schema.preparation, equivalent), *equivalent.steps, equivalent.estimator]
    notes = list(equivalent.notes)
    prefix = f"{equivalent.estimator.name.lower()}__" if len(steps) > 1 else ""
    keywords, varying = {prefix + name: value for name, value in equivalent.fit_keywords.items()}, []
    if equivalent.weighs_rows:
        labels = Code("y" if rows.is_test is None else "y_train")
        weights = {f"{prefix}sample_weight": Call("utils.class_weight.compute_sample_weight", BALANCED, labels)}
        if release := equivalent.weighs_rows_since:
            varying.append(ByRelease(release, weights))
            notes.append(f"Before scikit-learn {release[0]}.{release[1]}, this estimator cannot take class weights.")
        else:
            keywords |= weights
        notes.append("The balanced class weights are given to fit, so any other fit, as on a fold, needs its own.")
    if run.start and not equivalent.fit_keywords:
        notes.append("Fitscope's run went on from earlier weights. This one starts afresh.")
    model = [f"{writer.write(equivalent.definition)}\n\n"] if equivalent.definition else []
    model += [*map(comment, notes), *map(comment, preparing_notes(rows.inputs, run.schema.preparation))]
    model.append(writer.write(Call("pipeline.make_pipeline", *steps) if len(steps) > 1 else steps[0], "model = "))
    score = "R2" if run.problem.classes is None else "accuracy"  # not every console can print "²"
    sides = {"Training": ("X", "y")}
    if rows.is_test is not None:
        sides = {"Training": ("X_train", "y_train"), "Test": ("X_test", "y_test")}
        data += "\n\n" + comment("The same split as in Fitscope. For a fresh one, use train_test_split.")
        data += "\nX_train, y_train = X[~is_test], y[~is_test]\nX_test, y_test = X[is_test], y[is_test]"
    model.append(writer.write(Call("model.fit", *map(Code, sides["Training"]), *varying, **keywords)))
    if run.schema.threshold is not None:
        model += _kept_threshold(rows, run, writer)
    scores = [f'print("{side} {score}:", model.score({X}, {y}))' for side, (X, y) in sides.items()]
    if rows.target.size > len(rows.target):
        scores.append(comment("Those are means over the targets. Fitscope scores one target at a time."))
        for side, (X, y) in sides.items():
            each = Call("metrics.r2_score", Code(y), Code(f"model.predict({X})"), multioutput="raw_values")
            scores.append(writer.write(Call("print", f"{side} R2 of each target:", each)))
    order = class_order(run.problem.classes)
    if order == [1, 0]:
        scores += _positive_scores(rows, run, writer, sides)
    elif order != sorted(order):
        scores.append(comment("scikit-learn lists the classes in another order than Fitscope: see model.classes_."))
    if dataset is not None:
        scores += chosen_score(dataset, _has_probabilities(run), writer, sides)
    folds = f"sklearn.model_selection.cross_val_score(model, {', '.join(sides['Training'])})"
    scores.append(comment(f"Choose between models by {folds}, on shuffled folds."))
    sections = {"Data": [*map(comment, data_notes), data], "Model": model, "Scores": scores}
    title = f"{learner.title} in scikit-learn, as set up in Fitscope."
    return Program(title, writer.imports(), {heading: "\n".join(lines) for heading, lines in sections.items()})


def _has_probabilities(run: Run[Any, Any]) -> bool:
    return isinstance(run.model(run.first()), ProbabilityModel)


def _positive_label(rows: Rows, run: Run[Any, Any]) -> Any:
    return rows.target[run.problem.rows[run.problem.target.argmax()]]


def _kept_threshold(rows: Rows, run: Run[Any, Any], writer: Writer) -> list[str]:
    """Lines that make the fitted `model` predict by the learner's threshold."""
    wrapped = Call(
        "model_selection.FixedThresholdClassifier",
        Code("model"),
        threshold=run.schema.threshold,
        pos_label=_positive_label(rows, run),
        response_method="predict_proba" if _has_probabilities(run) else "decision_function",
    )
    note = comment("The threshold that was kept in Fitscope. The fitted estimator is now model.estimator.")
    fitted = "model.estimator_ = model.estimator  # as fit would leave it, with no second fit"
    return ["", note, writer.write(wrapped, "model = "), fitted]


def _positive_scores(rows: Rows, run: Run[Any, Any], writer: Writer, sides: dict[str, tuple[str, str]]) -> list[str]:
    """Lines that print precision and recall, where the positive class is not the one that scikit-learn takes."""
    lines = [
        comment(
            "The positive class, as in Fitscope. scikit-learn puts it first in model.classes_, so its probability is "
            "predict_proba(X)[:, 0], and Fitscope's weights and scores are -coef_ and -decision_function(X)."
        ),
        writer.write(_positive_label(rows, run), "positive = "),
    ]
    for side, (X, y) in sides.items():
        for score in ("precision", "recall"):
            predicted = Code(f"model.predict({X})")
            call = Call(f"metrics.{score}_score", Code(y), predicted, pos_label=Code("positive"), zero_division=np.nan)
            lines.append(writer.write(Call("print", f"{side} {score}:", call)))
    return lines
