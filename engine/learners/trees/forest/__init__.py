"""The random forest."""

from . import advice, algorithm, explain, pictures, sklearn
from .settings import RandomForest

__all__ = ["RandomForest", "advice", "algorithm", "explain", "pictures", "sklearn"]
