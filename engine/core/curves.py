"""A run's losses, scores and weights at sampled steps."""

from dataclasses import dataclass

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Curves:
    """The data of the learning curves. Each array has one entry per sampled step, and NaN where it is undefined."""

    steps: Ints
    times: Floats  # in epochs where the run has them, counted on from any run that it continues
    train_loss: Floats
    test_loss: Floats
    train_score: Floats  # the data set's chosen score; for a learner's advice, accuracy or R²
    test_score: Floats
    weights: Floats  # (samples, the first few parameters)

    def __len__(self) -> int:
        return len(self.steps)
