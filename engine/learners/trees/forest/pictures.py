"""How the trees of a random forest are shown."""

import numpy as np

from ....arrays import Floats
from ..ensemble.members import MemberPictures, RowMarks, by_tree, member_pictures
from .algorithm import ForestRun


@member_pictures.register(ForestRun)
class ForestPictures(MemberPictures[ForestRun]):
    def row_marks(self, position: int, selected: bool) -> RowMarks | None:
        run, step = self.run, self.scene.step
        # No single sample describes the finished forest, or the first trees that stand for it in a drag.
        early = self.scene.hurried and step.index == run.steps_in_a_hurry == self.scene.timeline.frontier.index
        whole = early or run.ended(step.state)
        if not step.index or not run.learner.bootstrap or (whole and not selected and step.index > 1):
            return None
        drawn, rows = run.times_drawn(position), run.problem.rows
        areas = np.where(drawn > 1, 1.6 * drawn, 0.0)
        return RowMarks(rows, areas, "halo: drawn again; pale: left out", left_out=rows[drawn == 0])

    def chart(self, count: int) -> tuple[str, dict[str, Floats]]:
        charted, classify = self.scene.curves, bool(self.run.problem.class_count)
        curves = {"out of bag": by_tree([each.error for each in self.run.out_of_bag(count)])}
        if charted is not None:  # the charted cost of a regression is half its mean squared error
            errors = charted.test_loss * (1 if classify else 2)
            curves["test"] = np.column_stack([charted.steps, errors]).astype(float)[1:]
        return "share wrong" if classify else "mean squared error", curves
