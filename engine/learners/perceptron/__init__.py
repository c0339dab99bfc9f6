"""The perceptron."""

from . import advice, algorithm, explain, problems, sklearn, weights
from .settings import Perceptron

__all__ = ["Perceptron", "advice", "algorithm", "explain", "problems", "sklearn", "weights"]
