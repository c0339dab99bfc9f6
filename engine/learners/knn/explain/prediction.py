"""Why kNN predicts what it does: the distances, the nearest points, and their vote."""

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ..model import KNNModel
from .distances import Neighbours, distances_section, nearest_section
from .vote import WORKED_CLASSES, Vote, overall_formulas, overall_section, vote_sentence, without_neighbours

_WORKED_DISTANCES = 3  # on the short card


@roles.explain_prediction.register
def explain_prediction(model: KNNModel, prepared: Floats) -> Explanation:
    if not model.k:
        sentence = f"No neighbour has been asked yet, so {without_neighbours(model)}."
        return Explanation(sentence, overall_formulas(model, WORKED_CLASSES), sections=lambda: [overall_section(model)])
    found = Neighbours(model, prepared, model.examples.index.nearest(prepared[None], model.k)[0])
    vote = Vote(found)
    return Explanation(
        vote_sentence(model, found.keys),
        (*map(found.ranked_distance, range(min(model.k, _WORKED_DISTANCES))), *vote.short_form()),
        tuple(map(found.mark, found.positions)),
        lambda: [distances_section(found), nearest_section(found), vote.section()],
    )
