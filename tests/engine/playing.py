"""Runs a job through the frame server, as the window does."""

from types import SimpleNamespace

from engine.advice.notices import advise
from engine.playback.frame_server import FrameServer
from engine.playback.frames import END, Job, Request


def play(learner, dataset, goal=END, origin=None, server=None, **request):
    """The frame at which there is nothing left to compute, with the notices that the window would then show."""
    asked = Request(Job(learner, dataset, origin), goal, seconds=5.0, **request)
    frame = next(frame for frame in map((server or FrameServer()).serve, [asked] * 20) if not frame.busy)
    return SimpleNamespace(**vars(frame), notices=advise(*frame.ending) if frame.ending else ())
