"""The multilayer perceptron."""

from . import advice, display, explain, problems, run, sklearn, weights
from .settings import MLP

__all__ = ["MLP", "advice", "display", "explain", "problems", "run", "sklearn", "weights"]
