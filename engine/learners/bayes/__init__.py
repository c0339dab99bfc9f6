"""Naive Bayes."""

from . import advice, algorithm, explain, problems, sklearn
from .settings import NaiveBayes

__all__ = ["NaiveBayes", "advice", "algorithm", "explain", "problems", "sklearn"]
