"""Moving the playhead by phases, steps or epochs."""

from typing import Any, Literal

from ..core.run import Run
from .frames import Position

Unit = Literal["phase", "step", "epoch"]


def units_of(run: Run[Any, Any]) -> dict[Unit, str]:
    """The units that a run has, smallest first, with their names."""
    names: dict[Unit, str | None] = {"phase": run.units.phase, "step": run.units.step, "epoch": run.units.epoch}
    return {unit: name for unit, name in names.items() if name}


def in_units(run: Run[Any, Any], steps: int, unit: Unit) -> int:
    """How many units these steps make. A part of an epoch counts as one."""
    return {"phase": steps * run.phase_count, "step": steps, "epoch": run.epoch_of(steps)}[unit]


def stepped(run: Run[Any, Any], position: Position, unit: Unit, count: int) -> Position:
    """The position `count` units later, or earlier. From inside a unit, the first move goes to its edge."""
    size = {"phase": 1, "step": run.phase_count, "epoch": run.phase_count * run.steps_per_epoch}[unit]
    phases = position.step * run.phase_count + position.phase
    edge = phases // size if count >= 0 else -(-phases // size)
    return Position(*divmod(max(edge + count, 0) * size, run.phase_count)) if count else position
