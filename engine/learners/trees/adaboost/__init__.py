"""AdaBoost."""

from . import advice, algorithm, explain, pictures, problems, sklearn
from .settings import AdaBoost

__all__ = ["AdaBoost", "advice", "algorithm", "explain", "pictures", "problems", "sklearn"]
