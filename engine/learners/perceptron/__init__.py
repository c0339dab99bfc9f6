"""The perceptron."""

from . import advice, algorithm, display, explain, problems, sklearn, weights
from .settings import Perceptron

__all__ = ["Perceptron", "advice", "algorithm", "display", "explain", "problems", "sklearn", "weights"]
