"""Least-squares regression."""

from . import advice, algorithm, display, error_surface, explain, problems, sklearn, weights
from .settings import Regression

__all__ = ["Regression", "advice", "algorithm", "display", "error_surface", "explain", "problems", "sklearn", "weights"]
