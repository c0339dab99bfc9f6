"""Linear and quadratic discriminant analysis."""

from . import advice, algorithm, explain, sklearn
from .settings import LDA, QDA

__all__ = ["LDA", "QDA", "advice", "algorithm", "explain", "sklearn"]
