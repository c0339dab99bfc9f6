"""Least-squares regression."""

from . import advice, algorithm, explain, sklearn
from .settings import Regression

__all__ = ["Regression", "advice", "algorithm", "explain", "sklearn"]
