"""kNN in words and numbers."""

from . import prediction, steps

__all__ = ["prediction", "steps"]
