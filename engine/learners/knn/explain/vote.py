"""The neighbours' vote, and the answer where no neighbour has been asked."""

import numpy as np

from ....arrays import Floats, Ints
from ....core.class_weights_working import class_weight_blocks
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import counted, digits_apart, figure, literal, series, subscript
from ....explain.sums import products, summed
from ....explain.working import Block, Row, Rule, Section, ValueTable
from ....picking import leading
from ..model import TIE, KNNModel
from .distances import MOST_LINES, Neighbours

WORKED_CLASSES = 3  # on the short card


def _tied(outputs: Floats) -> Ints:
    """The classes with the most votes."""
    return np.flatnonzero(outputs >= outputs.max() - 4 * TIE)


def vote_sentence(model: KNNModel, keys: Ints) -> str:
    outputs = model.vote(keys[None])[0]
    weighted = "" if model.has_equal_votes else "weighted "
    nearest = "the nearest point" if model.k == 1 else f"the {model.k:,} nearest points"
    if model.classes is None:
        return f"The {weighted}mean of {nearest} is {figure(outputs[0])}."
    name = model.class_name(outputs.argmax())
    if len(_tied(outputs)) > 1:
        return f"The vote of {nearest} is tied, so it goes to the class with the nearer point: {name}."
    return f"Class {name} wins the {weighted}vote of {nearest}."


class Vote:
    """The formulas of one example's vote."""

    def __init__(self, found: Neighbours) -> None:
        self.found, self.model = found, found.model
        self.targets = self.model.examples.target[found.positions]
        self.votes = self.model.weights_of(found.keys[None])[0]
        self.outputs = self.model.vote(found.keys[None])[0]
        self.has_copies = self.model.examples.index.distances(found.keys)[0] == 0  # of the example, among the points

    def short_form(self) -> list[Formula]:
        lines = [] if self.model.has_equal_votes else [self._all_votes()]
        if self.model.classes is None:
            return [*lines, self._mean()]
        return [*lines, *map(self._share, self._voted_for()[:WORKED_CLASSES])]

    def section(self) -> Section:
        blocks = [] if self.model.has_equal_votes else self._weighting()
        if self.model.classes is None:
            return Section("The mean", [*blocks, self._mean()])
        labels, winner = self._voted_for(), int(self.outputs.argmax())

        def row(place: int) -> Row:
            label = labels[place]
            cells = self.model.class_name(label), int(np.count_nonzero(self.targets == label)), self._share(label)
            return Row(cells, chosen=label == winner)

        if len(labels) <= MOST_LINES:
            blocks += map(self._share, labels)
        else:
            blocks.append(ValueTable(("class", "neighbours", "share"), len(labels), row))
        return Section("The vote", [*blocks, self._verdict(winner)])

    def _verdict(self, winner: int) -> str:
        name, tied = self.model.class_name(winner), _tied(self.outputs)
        if len(tied) == 1:
            return f"Class {name} has the largest share, so it is the answer."
        point = self.found.name(self.found.positions[np.argmax(self.targets == winner)])
        classes = series([self.model.class_name(label) for label in tied]) if len(tied) <= 5 else "Several classes"
        return f"{classes} are tied. The nearest of their points is point {point}, so the answer is {name}."

    def _voted_for(self) -> list[int]:
        """The classes that have a vote, the winner first."""
        return leading(self.outputs, int(np.count_nonzero(self.outputs))).tolist()

    def _mark(self, rank: int) -> Mark:
        return self.found.mark(self.found.positions[rank])

    def _weighting(self) -> list[Block]:
        found, model, weights = self.found, self.model, self.model.schema.class_weights

        def row(rank: int) -> Row:
            position, distance = found.positions[rank], found.distances[rank]
            top = weights.by_class[self.targets[rank]] if weights else 1
            work = top / Number(distance) if model.by_distance and not self.has_copies else None
            vote = Formula(f"v{subscript(rank + 1)}", self.votes[rank], work=work, mark=self._mark(rank))
            return Row((f"{rank + 1:,}", found.name(position), distance, found.target(position), vote), vote.mark)

        rule: Block = Rule(f"vⱼ = {self._full_vote}{' / dⱼ' if model.by_distance else ''}", "the vote of neighbour j")
        if model.by_distance and self.has_copies:
            rule = (
                f"1 / d has no value at distance 0, so each neighbour there has a vote v of {self._full_vote}, "
                "and the others have 0."
            )
        table = ValueTable(("j", "point", "dⱼ", found.target_title, "vⱼ"), len(self.votes), row)
        use = "A neighbour's vote is multiplied by the q of its class."
        return [*class_weight_blocks(model.schema, use), rule, table, self._all_votes()]

    @property
    def _full_vote(self) -> str:
        return "q" if self.model.schema.class_weights else "1"

    def _all_votes(self) -> Formula:
        rule = "the neighbours at distance 0" if self.has_copies else f"Σ ({self._full_vote} / d)"
        if not self.model.by_distance:
            rule = "Σ q"
        return Formula("all votes", self.votes.sum(), rule, summed(self.votes, self._mark, 5))

    def _mean(self) -> Formula:
        if self.model.by_distance:
            rule, top = "Σ vote · y / all votes", products(self.votes, self.targets, self._mark, most=4)
        else:
            rule, top = "Σ y / k", summed(self.targets, self._mark)
        return Formula("ŷ", self.outputs[0], rule, top / float(self.votes.sum()))

    def _share(self, label: int) -> Formula:
        ranks, whole = np.flatnonzero(self.targets == label), float(self.votes.sum())
        if not self.model.has_equal_votes:
            rule, top = "its votes / all votes", summed(self.votes[ranks], lambda i: self._mark(ranks[i]), 4)
        else:
            rule, top = "its votes / k", Number(len(ranks))
        shares = np.bincount(self.targets, self.votes) / whole  # without the nudge that settles a tie
        digits = digits_apart(np.sort(shares)[-MOST_LINES:])
        name = f"share of {literal(self.model.class_name(label))}"
        return Formula(name, shares[label], rule, top / whole, digits=digits)


def without_neighbours(model: KNNModel) -> str:
    return f"the answer is the training {'mean' if model.classes is None else 'share of each class'} everywhere"


def overall_formulas(model: KNNModel, most: int | None = None) -> tuple[Formula, ...]:
    """The answer with no neighbours, for the `most` largest classes."""
    target, overall = model.examples.target, model.overall()
    if model.classes is None:
        work = summed(target, lambda i: Mark("row", int(model.examples.rows[i]))) / len(target)
        return (Formula("ŷ", overall[0], "Σ y / points", work),)
    counts, weights = np.bincount(target), model.schema.class_weights
    return tuple(
        Formula(
            f"share of {literal(model.class_name(c))}",
            overall[c],
            f"{'q · ' if weights else ''}its points / all points",
            (weights.by_class[c] * Number(counts[c]) if weights else Number(counts[c])) / len(target),
        )
        for c in leading(counts, most)
    )


def overall_section(model: KNNModel) -> Section:
    stored = counted(len(model.examples.points), "stored point")
    counting = class_weight_blocks(model.schema, f"Each of the {stored} counts q times.")
    return Section(
        "With no neighbours", [*(counting or [f"All of the {stored} count alike."]), *overall_formulas(model)]
    )
