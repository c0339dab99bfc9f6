"""A network's predictions and training steps in words and numbers, from the functions that predict and train."""

from . import prediction, steps, table

__all__ = ["prediction", "steps", "table"]
