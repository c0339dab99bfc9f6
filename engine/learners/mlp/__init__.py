"""The multilayer perceptron."""

from . import advice, algorithm, explain, sklearn, weights
from .settings import MLP

__all__ = ["MLP", "advice", "algorithm", "explain", "sklearn", "weights"]
