"""The priors, and the two steps that every learner of this family begins with.

Marks: "class" (its position in the model) and "likelihood" (input, class).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....core.class_weights_working import class_weight_blocks
from ....core.run import State
from ....core.set_up import labelled_rows_table
from ....explain.explanation import Explanation
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import counted
from ....explain.working import Block, Row, Rule, Section, ValueTable
from ..generative import GenerativeModel, GenerativeRun
from .class_tables import class_symbol, each_class

_MOST_CLASSES = 6  # on the short card


def marked_class(mark: Mark | None) -> int | None:
    match mark:
        case Mark("class", int(label)) | Mark("likelihood", (_, int(label))):
            return label
    return None


def card_classes(count: int, focus: Mark | None) -> list[int]:
    """The classes that a step's short card shows: the first few, and the one that is selected."""
    labels, chosen = list(range(min(count, _MOST_CLASSES))), marked_class(focus)
    if chosen is not None and len(labels) <= chosen < count:
        return [chosen, *labels[:-1]]
    return labels


def classes_shown(labels: Sequence[int], count: int) -> str:
    """To follow a sentence."""
    return f" {len(labels)} of the {count} classes are shown." if count > len(labels) else ""


def prior_formula(model: GenerativeModel, label: int) -> Formula:
    name, mark, counts = f"P({class_symbol(model, label)})", Mark("class", label), model.prior_counts
    if counts is not None and (weights := model.schema.class_weights):
        work = Number(weights.by_class[label]) * counts[label] / int(counts.sum())
        return Formula(name, model.priors[label], "q · n / m", work, mark)
    if counts is not None:
        return Formula(name, model.priors[label], "n / m", Number(counts[label]) / int(counts.sum()), mark)
    if (model.priors == 1 / len(model.priors)).all():
        return Formula(name, model.priors[label], "1 / classes", 1 / Number(len(model.priors)), mark)
    return Formula(name, model.priors[label], mark=mark, remark="given in the settings")


def priors_section(model: GenerativeModel) -> Section:
    blocks: list[Block] = []
    if model.prior_counts is not None:
        blocks += class_weight_blocks(model.schema, "They change only the priors, which they make equal.")
        blocks.append(Rule(f"P(class) = {'q · ' if blocks else ''}n / m", "the class has n of the m training rows"))
    return Section("Priors", [*blocks, *each_class(model, "prior", lambda label: prior_formula(model, label))])


def rows_section(run: GenerativeRun[Any]) -> Section:
    rows, inputs = counted(len(run.problem), "training row"), counted(len(run.schema.preparation.names), "input")
    return Section("The training rows", [f"There are m = {rows}, with {inputs} each.", labelled_rows_table(run)])


def sizes_table(run: GenerativeRun[Any]) -> ValueTable:
    classes, sizes = run.problem.classes, run.sizes
    assert classes is not None
    footer = "all", float(np.sum(sizes))
    return ValueTable(
        ("class", "rows n"), len(sizes), lambda k: Row((str(classes[k]), sizes[k]), Mark("class", k)), footer=footer
    )


def explain_opening_step(run: GenerativeRun[Any], state: State, focus: Mark | None) -> Explanation:
    """Step 0, or step 1, which learns the priors."""
    model, count = run.model(state), run.problem.class_count
    labels = card_classes(count, focus)
    if not state.index:
        sentence = "Nothing is learned yet, so the classes are equally likely everywhere."
    elif run.class_weights:
        sentence = "The priors come first. With balanced class weights, every class has the same share."
    elif model.prior_counts is not None:
        sentence = "The priors come first: each class's share of the training rows, before any input is seen."
    else:
        sentence = "The priors come from the settings, whatever the classes' shares of the training rows."

    def sections() -> list[Section]:
        counting = [sizes_table(run)] if model.prior_counts is not None else []
        return [rows_section(run), Section("Count each class", counting), priors_section(model)]

    formulas = tuple(prior_formula(model, label) for label in labels)
    return Explanation(sentence + classes_shown(labels, count), formulas, sections=sections)
