"""Naive Bayes."""

from . import advice, algorithm, explain, sklearn
from .settings import NaiveBayes

__all__ = ["NaiveBayes", "advice", "algorithm", "explain", "sklearn"]
