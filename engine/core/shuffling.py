"""The order of the rows in each epoch."""

import numpy as np

from ..arrays import Ints

_ROWS_A_DRAW = 8192


class Shuffler:
    """Gives each epoch's order from the seed and the epoch alone, so that a state holds no random generator."""

    def __init__(self, rows: int, seed: int) -> None:
        self._rows, self._seed = rows, seed
        # Making a generator costs more than a small epoch's shuffle, so one serves several epochs.
        self._epochs_a_draw = min(max(_ROWS_A_DRAW // rows, 1), 32)
        self._drawn: tuple[int, Ints] = (-1, np.arange(0))

    def order(self, epoch: int) -> Ints:
        draw, within = divmod(epoch, self._epochs_a_draw)
        if self._drawn[0] != draw:
            orders = np.tile(np.arange(self._rows), (self._epochs_a_draw, 1))
            self._drawn = draw, np.random.default_rng([self._seed, 1, draw]).permuted(orders, axis=1)
        return self._drawn[1][within]
