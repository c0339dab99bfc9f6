"""The multilayer perceptron."""

from . import advice, algorithm, explain, problems, sklearn, weights
from .settings import MLP

__all__ = ["MLP", "advice", "algorithm", "explain", "problems", "sklearn", "weights"]
