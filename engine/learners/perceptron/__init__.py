"""The perceptron."""

from . import advice, algorithm, explain, sklearn, weights
from .settings import Perceptron

__all__ = ["Perceptron", "advice", "algorithm", "explain", "sklearn", "weights"]
