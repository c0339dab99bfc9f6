"""How the trees of gradient boosting are shown."""

from dataclasses import replace

import numpy as np

from ....arrays import Floats
from ....data.viewport import Viewport
from ....pictures.surface import plane_outputs
from ....playback.frames import Scene
from ..ensemble.members import CanvasPlane, MemberPictures, RowMarks, member_pictures
from .algorithm import BoostingRun


@member_pictures.register(BoostingRun)
class BoostingPictures(MemberPictures[BoostingRun]):
    """Each tree gives a correction, and is no model on its own."""

    def __init__(self, run: BoostingRun, scene: Scene) -> None:
        super().__init__(run, scene)
        self.signed, self.neutral = True, 0.0

    def row_marks(self, position: int, selected: bool) -> RowMarks:
        run, rows, name = self.run, self.run.problem.rows, f"tree {position + 1}"
        residuals, used = run.residuals(position), run.chosen(position // run.steps_per_epoch)
        left_out = None if used is None else rows[used == 0]
        if self.shows_curve:
            predictions = run.problem.target - residuals
            return RowMarks(rows, 0 * residuals, f"lines: residuals for {name}", None, left_out, predictions)
        scale = 1.0 if run.classes else float(np.abs(run.residuals(0)).max()) or 1.0
        areas = 1 + 9 * np.abs(residuals) / scale
        return RowMarks(rows, areas, f"halo: residual for {name}", np.sign(residuals), left_out)

    def heights(self, values: Floats, viewport: Viewport) -> Floats:
        """Each correction has its own scale, as corrections soon become too small to see at that of the data."""
        return 0.5 + 0.4 * values / (np.abs(values).max() or 1.0)

    def curve(self, position: int, plane: CanvasPlane) -> Floats:
        state = replace(self.scene.step.state, index=position + 1)
        return plane_outputs(self.run, state, self.scene.dataset, plane.xs, plane.ys)[0, :, 0]

    def caption(self, position: int) -> str:
        name = f"tree {position + 1}"
        return f"The sum up to {name}" if self.shows_curve else f"What {name} adds to {self._subject(position)}"

    def remark(self, position: int) -> str:
        return f". Leaves add to {self._subject(position)}."

    def _subject(self, position: int) -> str:
        classes = self.run.problem.classes
        if classes is None:
            return "the prediction"
        return f"the score of {classes[1 if len(classes) == 2 else self.run.members[position].column]}"
