"""The lines of an exported script that print the chosen score, where that is not accuracy or R²."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..core.source import Call, Code, Writer, comment
from ..data.dataset import Dataset
from ..evaluation.scoring import F1, LOG_LOSS, MAE, PRECISION, RECALL, RMSE, ROC_AUC, Scoring, scoring_of, usual_scoring

_METRICS = {RMSE: "root_mean_squared_error", MAE: "mean_absolute_error", LOG_LOSS: "log_loss"}  # the rest end in _score


def chosen_score(
    dataset: Dataset, has_probabilities: bool, writer: Writer, sides: Mapping[str, tuple[str, str]]
) -> list[str]:
    """`sides` has the names of X and y for the training rows, and then for any test rows."""
    scoring = scoring_of(dataset)
    if scoring is usual_scoring(dataset.task):
        return []
    lines = [comment(f"The score that was chosen in Fitscope is {scoring.name}.")]
    for (side, (X, y)), rows in zip(sides.items(), (~dataset.is_test, dataset.is_test), strict=False):
        if scoring in (ROC_AUC, LOG_LOSS):
            call = _of_outputs(scoring, dataset, dataset.target[rows], has_probabilities, X, y)
        else:
            call = _of_predictions(scoring, dataset, X, y)
        if isinstance(call, str):
            lines.append(comment(f"scikit-learn gives no {side.lower()} {scoring.name} here, because {call}."))
        else:
            lines.append(writer.write(Call("print", f"{side} {scoring.name}:", call)))
    return lines


def _metric(scoring: Scoring) -> str:
    return f"metrics.{_METRICS.get(scoring, f'{scoring.id}_score')}"


def _of_predictions(scoring: Scoring, dataset: Dataset, X: str, y: str) -> Call:
    keywords: dict[str, object] = {"multioutput": "raw_values"} if dataset.other_targets else {}
    if scoring in (PRECISION, RECALL, F1):
        assert dataset.classes is not None
        positive = dataset.positive_class
        keywords = {"average": "macro"} if positive is None else {"pos_label": dataset.classes[positive]}
        keywords["zero_division"] = 0
    return Call(_metric(scoring), Code(y), Code(f"model.predict({X})"), **keywords)


def _of_outputs(
    scoring: Scoring, dataset: Dataset, actual: Array, has_probabilities: bool, X: str, y: str
) -> Call | str:
    """The call, or why there can be none."""
    learned = np.unique(dataset.target[~dataset.is_test])
    if not np.array_equal(np.unique(actual), learned):
        return "those rows do not have just the model's classes"
    if scoring is ROC_AUC and len(learned) == 2:
        outputs = f"model.predict_proba({X})[:, 1]" if has_probabilities else f"model.decision_function({X})"
        return Call(_metric(scoring), Code(y), Code(outputs))
    if not has_probabilities:
        return "the model has no probabilities"
    keywords = {"multi_class": "ovr"} if scoring is ROC_AUC else {}
    return Call(_metric(scoring), Code(y), Code(f"model.predict_proba({X})"), **keywords)
