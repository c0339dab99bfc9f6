"""k-nearest neighbours."""

from . import advice, algorithm, explain, problems, sklearn
from .settings import KNN

__all__ = ["KNN", "advice", "algorithm", "explain", "problems", "sklearn"]
