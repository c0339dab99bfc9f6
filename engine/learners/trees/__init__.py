"""The decision tree. The folders inside hold the ensembles that are made of trees."""

from . import advice, algorithm, explain, problems, sklearn
from .settings import DecisionTree

__all__ = ["DecisionTree", "advice", "algorithm", "explain", "problems", "sklearn"]
