"""Logistic regression."""

from . import advice, algorithm, error_surface, explain, problems, sklearn, weights
from .settings import LogisticRegression

__all__ = ["LogisticRegression", "advice", "algorithm", "error_surface", "explain", "problems", "sklearn", "weights"]
