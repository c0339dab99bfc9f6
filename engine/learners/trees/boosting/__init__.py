"""Gradient boosting."""

from . import advice, algorithm, explain, pictures, sklearn
from .settings import GradientBoosting

__all__ = ["GradientBoosting", "advice", "algorithm", "explain", "pictures", "sklearn"]
