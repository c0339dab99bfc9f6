"""The discriminants in words and numbers."""

from . import prediction, steps, steps_table

__all__ = ["prediction", "steps", "steps_table"]
