"""A chosen threshold between two classes: a row is positive if that class's probability or score reaches it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..explain.explanation import Explanation
from ..explain.formula import Formula, compared
from ..explain.notation import figure, in_full, literal, lower_first
from ..explain.working import Rule, Section


def against_threshold(outputs: Floats, threshold: float | None) -> Floats:
    """Outputs whose first largest is the predicted class: the threshold takes the negative class's place."""
    if threshold is None:
        return outputs
    scores = outputs[..., 1]
    return np.stack([np.full(scores.shape, np.nextafter(threshold, -np.inf)), scores], axis=-1)


def explain_threshold(
    usual: Explanation, score: float, threshold: float, classes: Sequence[str], is_probability: bool
) -> Explanation:
    """A learner's `usual` explanation of a prediction, carried on to the comparison that decides the class."""
    negative, positive = classes
    reaches, limit = score >= threshold, in_full(threshold)
    noun, symbol = ("probability", f"P({literal(positive)})") if is_probability else ("score", "score")
    remark = f"{'≥' if reaches else '<'} {limit}, the kept threshold"
    (line,) = compared([Formula(symbol, score, remark=remark)], threshold)
    verdict = (
        f"The {noun} of {positive}, {figure(score, line.digits)}, {'reaches' if reaches else 'is below'} the kept "
        f"threshold {limit}, so the class is {positive if reaches else negative}."
    )

    def sections() -> list[Section]:
        *earlier, last = usual.working().sections
        rule = Rule(f"class = {literal(positive)} if {symbol} ≥ {limit}, else {literal(negative)}")
        deciding = Section("The kept threshold", ["This rule takes the place of the usual one.", rule, line, verdict])
        return [*earlier, Section(f"{last.title}, by the usual rule", last.blocks), deciding]

    sentence = f"{verdict} By the usual rule: {lower_first(usual.sentence)}"
    return replace(usual, sentence=sentence, formulas=(*usual.formulas, line), sections=sections)
