"""Least-squares regression."""

from . import advice, algorithm, explain, sklearn, weights
from .settings import Regression

__all__ = ["Regression", "advice", "algorithm", "explain", "sklearn", "weights"]
