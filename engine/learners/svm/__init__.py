"""The support vector machine."""

from . import advice, algorithm, explain, sklearn
from .settings import SVM

__all__ = ["SVM", "advice", "algorithm", "explain", "sklearn"]
