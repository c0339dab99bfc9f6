"""Shared by the tests of the logistic and naive Bayes learners."""

import numpy as np

from engine.tables import read_table
from tests.engine.playing import play

TABLES = [("iris.data", 4), ("penguins.csv", 0), ("tips.csv", 5), ("winequality-red.csv", 11), ("auto-mpg.data", 7)]


def table_problem(folder, name, target):
    """The columns of a public table, without any that only name the rows, and its classes."""
    columns = dict(read_table(folder / "tables" / name).columns)
    y = columns.pop(list(columns)[target])
    return {title: cells for title, cells in columns.items() if cells.dtype.kind == "f" or len(set(cells)) < 20}, y


def clusters(classes, width, rows=240, seed=0):
    generator = np.random.default_rng(seed)
    y = generator.integers(classes, size=rows)
    X = generator.normal(size=(classes, width))[y] + generator.normal(size=(rows, width))
    return X * generator.uniform(0.5, 3, width) + generator.normal(size=width), y


def notices(learner, dataset):
    """What the window would say of the finished run, by kind."""
    frame = play(learner, dataset)
    assert frame.refusal is None
    return {notice.kind: notice for notice in frame.notices}
