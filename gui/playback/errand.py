"""The client under the name that its users still import."""

from gui.playback.client import Client as Errand

__all__ = ["Errand"]
