"""A table that is being opened: what was read, what the user chose, and the data set that this would give."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..explain.notation import counted
from ..tables import Table
from ..tables.proposal import Proposal, propose, several_targets
from .dataset import MOST_ROWS_BY_HAND, Dataset
from .importing import ImportPlan, build_dataset, picture_shape, plan_notes
from .opening import opening_projection
from .table_summary import TableSummary
from .tasks import CLASSIFICATION, REGRESSION
from .treatments import AS_LABELS, AS_NUMBERS, AS_WORDS, Treatment

_BY_HAND = (
    "With {}, it opens “By hand”, as in a book: every row trains, in this order, unscaled and with no penalty. "
    "Untick By hand afterwards to hold out test rows."
)


@dataclass(frozen=True)
class ImportChoices:
    """What the user chose in the preview. Fitscope proposes whatever is not chosen."""

    target: str | None = None
    task: str | None = None
    ticked: frozenset[str] = frozenset()
    unticked: frozenset[str] = frozenset()
    pictures: bool = False
    fill_labels: bool = False
    positive: tuple[str, str] | None = None  # a target's name, and its positive class
    other_targets: frozenset[str] | None = None  # further numbers to predict; None leaves it to the columns' names
    by_hand: bool | None = None  # None leaves it to the number of rows
    treatments: Mapping[str, Treatment] = field(default_factory=dict)  # of the inputs that already had one

    @classmethod
    def behind(cls, dataset: Dataset) -> "ImportChoices":
        """The choices that a data set was made with, or has been given since."""
        inputs, target, positive = dataset.inputs, dataset.target_name, dataset.positive_class
        return cls(
            target,
            dataset.task,
            frozenset(inputs.names),
            frozenset(dataset.original.unused if dataset.original else ()),
            pictures=bool(dataset.picture_shape),
            fill_labels=inputs.fill_labels,
            positive=(target, dataset.classes[positive]) if dataset.classes and positive is not None else None,
            other_targets=frozenset(dataset.target_names) - {target},
            by_hand=dataset.by_hand,
            treatments={name: inputs.treatment(position) for position, name in enumerate(inputs.names)},
        )

    def with_inputs(self, names: set[str], wanted: bool) -> "ImportChoices":
        if wanted:
            return replace(self, ticked=self.ticked | names, unticked=self.unticked - names)
        return replace(self, ticked=self.ticked - names, unticked=self.unticked | names, pictures=False)


@dataclass(frozen=True, eq=False)
class ImportPreview:
    """The data set that a table would give under the user's choices, or the reason why it gives none."""

    table_summary: TableSummary
    plan: ImportPlan | None
    reasons: dict[str, str]  # why columns are best left out
    dataset: Dataset | None = None
    notes: tuple[str, ...] = ()
    refusal: str | None = None  # why there is no data set
    candidates: tuple[str, ...] = ()  # the likeliest targets
    doubts: Mapping[str, str] = field(default_factory=dict)  # inputs kept by hand that would otherwise be left out

    @classmethod
    def of(
        cls, table_summary: TableSummary, import_choices: ImportChoices, source: str, share: float = 0.25, seed: int = 0
    ) -> "ImportPreview":
        table = table_summary.table
        by_hand = len(table) <= MOST_ROWS_BY_HAND if import_choices.by_hand is None else import_choices.by_hand
        try:
            target = import_choices.target if import_choices.target in table.columns else None
            proposal = propose(table, target, as_given=by_hand)
        except InputError as error:
            return cls(table_summary, None, {}, notes=table.notes, refusal=str(error))
        plan = _plan(table, proposal, import_choices, by_hand)
        draft = cls(table_summary, plan, proposal.left_out, notes=table.notes, candidates=proposal.candidates)
        try:
            dataset = _with_choices(build_dataset(table, plan, source, share, seed), import_choices)
            dataset = dataset.with_by_hand(by_hand)
            notes = [*plan_notes(table, dataset), *table.notes]
        except InputError as error:
            return replace(draft, refusal=str(error))
        if by_hand:
            dataset = replace(dataset, projection=opening_projection(dataset))
            notes.insert(0, _BY_HAND.format(counted(len(dataset), "row")))
        dataset.coordinates  # noqa: B018  (worked out now, off the window's thread)
        doubts = {name: doubt for name, doubt in proposal.doubts.items() if name in plan.inputs}
        return replace(draft, dataset=dataset, notes=tuple(notes), doubts=doubts)


def _with_choices(dataset: Dataset, import_choices: ImportChoices) -> Dataset:
    if import_choices.fill_labels != dataset.inputs.fill_labels:
        dataset = dataset.with_labels_filled(import_choices.fill_labels)
    for position, name in enumerate(dataset.classes or ()):
        if (dataset.target_name, name) == import_choices.positive:
            return replace(dataset, positive=position)
    return dataset


def _plan(table: Table, proposal: Proposal, import_choices: ImportChoices, by_hand: bool) -> ImportPlan:
    target = proposal.target
    shape = picture_shape(table, target) if import_choices.pictures else None
    wanted = set(table.columns) if shape else (set(proposal.inputs) | import_choices.ticked) - import_choices.unticked
    chosen = import_choices.other_targets
    further = several_targets(table, target, numbered=by_hand) if chosen is None else chosen
    others = tuple(name for name in table.columns if name in further and name != target)
    task = import_choices.task or (REGRESSION if others else proposal.task)
    if task == CLASSIFICATION or table.kinds[target] == "text":
        task, others = CLASSIFICATION, ()
    inputs = tuple(name for name in table.columns if name in wanted and name not in (target, *others))
    wanted_as = {**dict.fromkeys(proposal.sentences, AS_WORDS), **import_choices.treatments}
    treatments = {
        name: each for name, each in wanted_as.items() if name in inputs and each not in (AS_NUMBERS, AS_LABELS)
    }
    return ImportPlan(target, task, inputs, None if others else shape, others, treatments)
