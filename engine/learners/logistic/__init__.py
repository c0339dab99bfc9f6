"""Logistic regression."""

from . import advice, algorithm, display, error_surface, explain, problems, sklearn, weights
from .settings import LogisticRegression

__all__ = [
    "LogisticRegression",
    "advice",
    "algorithm",
    "display",
    "error_surface",
    "explain",
    "problems",
    "sklearn",
    "weights",
]
