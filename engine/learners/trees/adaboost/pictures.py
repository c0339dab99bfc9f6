"""How the trees of AdaBoost are shown."""

from ....arrays import Floats
from ....explain.notation import figure
from ..ensemble.members import MemberPictures, RowMarks, by_tree, member_pictures
from .algorithm import AdaBoostRun


@member_pictures.register(AdaBoostRun)
class AdaBoostPictures(MemberPictures[AdaBoostRun]):
    weighs_rows = True

    def row_marks(self, position: int, selected: bool) -> RowMarks:
        weights = self.run.row_weights(position)
        return RowMarks(self.run.problem.rows, weights * len(weights) * 2.2, f"halo: weight for tree {position + 1}")

    def remark(self, position: int) -> str:
        return f", ε = {figure(self.run.errors[position])}, α = {figure(self.run.members[position].alpha)}"

    def bar_lengths(self) -> Floats:
        alphas = self.scene.step.model.alphas
        return alphas / (alphas.max(initial=0.0) or 1.0)

    def chart(self, count: int) -> tuple[str, dict[str, Floats]]:
        alphas = [member.alpha for member in self.run.members[:count]]
        return "α and ε", {"α": by_tree(alphas), "ε": by_tree(self.run.errors[:count])}
