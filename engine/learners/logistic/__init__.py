"""Logistic regression."""

from . import advice, algorithm, explain, sklearn
from .settings import LogisticRegression

__all__ = ["LogisticRegression", "advice", "algorithm", "explain", "sklearn"]
