"""Why a model has no table of standard errors."""

from ....errors import InputError
from ....explain.notice import Notice, Remedy

UNFINISHED = Notice("unfinished", "Standard errors belong to the best fit, and this step is before the end of the run.")


class NoSummary(InputError):
    def __init__(self, reason: Notice) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return self.reason.sentence


def penalised(setting: str, remedy: Remedy) -> Notice:
    sentence = f"A penalty pulls the coefficients towards 0, so the usual standard errors do not hold. Use {setting}."
    return Notice("penalty", sentence, (remedy,))


def short_of_the_best(remedy: Remedy) -> NoSummary:
    sentence = "Standard errors belong to the best fit, and this run ended before it converged on that."
    return NoSummary(Notice("short", sentence, (remedy,)))
