"""The k-nearest neighbours learner and its settings."""

from dataclasses import dataclass

from ...core.kinds import Choice, Whole
from ...core.learner import Learner
from ...core.settings import class_weight_setting, setting, standardize_setting, task_setting
from ...data.tasks import CLASSIFICATION, REGRESSION
from .model import KNNModel

MOST_NEIGHBOURS = 1000


@dataclass(frozen=True, kw_only=True)
class KNN(Learner[KNNModel]):
    """k-nearest neighbours: it stores the training rows, and the k nearest to an example vote on its answer.

    It predicts a class or, with `task="regression"`, the mean of the neighbours' targets.
    """

    title = "kNN"
    main_settings = counts_of_rows = ("n_neighbors",)
    tasks = (CLASSIFICATION, REGRESSION)

    task: str = task_setting()
    n_neighbors: int = setting(
        5,
        Whole(1, MOST_NEIGHBOURS, suggested=(1, 3, 5, 9, 15, 25, 51)),
        "Neighbours k",
        "How many of the nearest points vote. More smooths the answer and hides small groups.",
        simpler="higher",
    )
    weights: str = setting(
        "uniform",
        Choice({"uniform": "Equal", "distance": "1 / distance"}),
        "Votes",
        "Whether every neighbour counts the same, or nearer ones count more.",
    )
    metric: str = setting(
        "euclidean",
        Choice({"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"}),
        "Distance",
        "A straight line (a circle of neighbours), the sum of the differences (a diamond) or the largest (a square).",
    )
    standardize: bool = standardize_setting()
    class_weight: str | None = class_weight_setting("Each neighbour's vote is multiplied by its weight.")
