"""Logistic regression in words and numbers: its steps, its rows in the Steps table, and its predictions."""

from . import prediction, steps

__all__ = ["prediction", "steps"]
