"""A table on its way in: what was read, what is to be learned from it, and the data set that would give."""

from dataclasses import dataclass, replace

from ..core.settings import CLASSIFICATION
from ..errors import InputError
from ..tables import Table
from ..tables.proposal import Proposal, propose
from .dataset import Dataset
from .importing import Plan, build_dataset, picture_shape, plan_notes
from .survey import Survey


@dataclass(frozen=True)
class Wishes:
    """What the user chose. The rest is proposed."""

    target: str | None = None
    task: str | None = None
    ticked: frozenset[str] = frozenset()
    unticked: frozenset[str] = frozenset()
    pictures: bool = False

    def with_inputs(self, names: set[str], wanted: bool) -> "Wishes":
        if wanted:
            return replace(self, ticked=self.ticked | names, unticked=self.unticked - names)
        return replace(self, ticked=self.ticked - names, unticked=self.unticked | names, pictures=False)


@dataclass(frozen=True, eq=False)
class Draft:
    survey: Survey
    plan: Plan | None
    reasons: dict[str, str]  # why columns are best left out
    dataset: Dataset | None = None
    notes: tuple[str, ...] = ()
    refusal: str | None = None  # why there is no data set
    candidates: tuple[str, ...] = ()  # the likeliest targets

    @classmethod
    def of(cls, survey: Survey, wishes: Wishes, source: str, share: float = 0.25, seed: int = 0) -> "Draft":
        table = survey.table
        try:
            proposal = propose(table, wishes.target if wishes.target in table.columns else None)
        except InputError as error:
            return cls(survey, None, {}, notes=table.notes, refusal=str(error))
        plan = _plan(table, proposal, wishes)
        draft = cls(survey, plan, proposal.left_out, notes=table.notes, candidates=proposal.candidates)
        try:
            dataset = build_dataset(table, plan, source, share, seed)
        except InputError as error:
            return replace(draft, refusal=str(error))
        dataset.coordinates  # noqa: B018  (worked out now, off the window's thread)
        return replace(draft, dataset=dataset, notes=(*plan_notes(table, dataset), *table.notes))


def _plan(table: Table, proposal: Proposal, wishes: Wishes) -> Plan:
    target = proposal.target
    shape = picture_shape(table, target) if wishes.pictures else None
    wanted = set(table.columns) if shape else (set(proposal.inputs) | wishes.ticked) - wishes.unticked
    inputs = tuple(name for name in table.columns if name in wanted and name != target)
    task = CLASSIFICATION if table.kinds[target] == "text" else wishes.task or proposal.task
    return Plan(target, task, inputs, shape)
