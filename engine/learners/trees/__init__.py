"""The decision tree. The folders inside hold the ensembles that are made of trees."""

from . import advice, algorithm, display, explain, problems, sklearn
from .settings import DecisionTree

__all__ = ["DecisionTree", "advice", "algorithm", "display", "explain", "problems", "sklearn"]
