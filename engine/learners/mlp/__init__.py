"""The multilayer perceptron."""

from . import advice, algorithm, display, explain, problems, sklearn, weights
from .settings import MLP

__all__ = ["MLP", "advice", "algorithm", "display", "explain", "problems", "sklearn", "weights"]
