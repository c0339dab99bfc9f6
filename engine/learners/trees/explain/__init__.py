"""A decision tree's steps and predictions, in words and formulas, and its rows in the Steps table."""

from . import prediction, steps, table

__all__ = ["prediction", "steps", "table"]
