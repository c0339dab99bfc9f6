"""Rank a table's columns as targets. Each earns points for its name, its place and its values."""

from collections import Counter

import numpy as np

from ..arrays import Array
from .profiles import LIKE_A_NAME, MOST_CLASSES, Profile
from .table import Table

_LAST, _FIRST = 3.0, 0.8
_WEAK_NAME = 2.5  # less than the last place earns
_MANY_COLUMNS = 4


def ranked_targets(table: Table, profiles: dict[str, Profile]) -> list[str]:
    """The columns that could be predicted, the likeliest first."""
    last_column = next(reversed(profiles))
    usable = {
        name: profile
        for name, profile in profiles.items()
        if (not profile.flaw or (profile.is_counter and name == last_column and not profile.name.says_id))
        and table.kinds[name] != "date"
        and not profile.name.says_split
        and not (profile.is_class and profile.distinct > MOST_CLASSES)
    }
    if not usable:
        return [last_column]
    names = list(usable)
    points = _name_points(usable)
    points[names[0]] += _FIRST
    points[names[-1]] += _LAST
    if _target_comes_first(table, usable, profiles[last_column]):
        points[names[0]] += _LAST + 1
    has_one_class = sum(each.is_class for each in usable.values()) == 1
    for name, each in usable.items():
        if each.is_class and has_one_class:
            points[name] += 1.5
        elif each.is_class and (each.distinct == 2 or not each.is_whole):
            points[name] += 0.4  # more codes than two may well be a count
        elif not each.is_whole:
            points[name] += 0.1
    # Of equals, the later column wins.
    return sorted(names, key=points.__getitem__)[::-1]


def _name_points(usable: dict[str, Profile]) -> dict[str, float]:
    points = {name: each.name.target_points(each.is_class) for name, each in usable.items()}
    spelt = {each.name.joined for each in usable.values()}
    stems = Counter(each.name.words[:1] for each in usable.values())
    for name, each in usable.items():
        words = each.name.words
        if "y" in words and not each.is_class and "".join("x" if word == "y" else word for word in words) in spelt:
            # Beside an x, a y may be just a coordinate; beside a z too, it is.
            points[name] = _WEAK_NAME if words == ("y",) and "z" not in spelt else 0.0
        elif len(words) > 1 and stems[words[:1]] > 2 and not each.name.says_class:
            points[name] = min(points[name], _WEAK_NAME / 2)  # one of a family: price 1, price 2, price 3
    return points


def _target_comes_first(table: Table, usable: dict[str, Profile], last_column: Profile) -> bool:
    """Whether the values suggest that the table begins with its target, though most end with it."""
    first_name, last_name = next(iter(usable)), next(reversed(usable))
    first, last, between = usable[first_name], usable[last_name], list(usable.values())[1:-1]
    if first.is_class and not last.is_class:
        if _groups_rows(table.columns[first_name], first.distinct) and (not first.is_whole or len(between) >= 2):
            return first.distinct <= 10 or not first.is_whole
        # The only labels, before a run of measurements of which the last is just one more.
        is_alone = len(between) >= _MANY_COLUMNS and not any(each.is_class for each in between)
        return is_alone and 2 * sum(each.is_whole == last.is_whole for each in between) > len(between)
    if first.is_class and last.is_class:
        # Answers on one scale, such as votes, after a column on another.
        alike = sum(each.levels == last.levels for each in between)
        return first.levels != last.levels and table.kinds[first_name] == "text" and alike > max(0.7 * len(between), 2)
    # A row's name and its target stand at opposite ends.
    ends_in_codes = last.is_whole and last.distinct > 2
    return not table.has_header and last_column.flaw == LIKE_A_NAME and ends_in_codes


def _groups_rows(labels: Array, distinct: int) -> bool:
    return bool(np.count_nonzero(labels[1:] != labels[:-1]) < distinct)
