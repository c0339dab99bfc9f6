"""Logistic regression."""

from . import advice, algorithm, explain, sklearn, weights
from .settings import LogisticRegression

__all__ = ["LogisticRegression", "advice", "algorithm", "explain", "sklearn", "weights"]
