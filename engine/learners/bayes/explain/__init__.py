"""Naive Bayes in words and numbers."""

from . import prediction, steps, table

__all__ = ["prediction", "steps", "table"]
