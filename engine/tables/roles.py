"""What a file declares about each of its columns."""

from collections.abc import Mapping
from dataclasses import dataclass

from .table import Declared, Kind

FREE_TEXT = "The file declares it as free text."


@dataclass(frozen=True)
class ColumnRole:
    kind: Kind | None = None
    is_target: bool = False
    left_out: str | None = None  # the reason
    labels: frozenset[str] | None = None
    missing: frozenset[str] | None = None  # the marks of a missing label, where the format has its own


def declared_by(roles: Mapping[str, ColumnRole]) -> Declared:
    """Of several targets the first is taken. The others would give its answer away, so they are no inputs."""
    targets = [name for name, role in roles.items() if role.is_target]
    left_out = {name: role.left_out for name, role in roles.items() if role.left_out}
    left_out |= dict.fromkeys(targets[1:], "The file declares it as another target.")
    kinds = {name: role.kind for name, role in roles.items() if role.kind}
    return Declared(targets[0] if targets else None, kinds, left_out)
