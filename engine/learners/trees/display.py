"""A tree in a notebook: its top levels, drawn as boxes joined by lines."""

import numpy as np

from ...core import roles
from ...explain import markup
from ...explain.notation import counted, cut_short
from .formulas import answer, condition, points, question
from .model import TreeModel

_MOST_NODES = 31
_STEM = f'<div style="width:50%;height:10px;border-right:{markup.GREY_LINE}"></div>'


@roles.display.register
def display(model: TreeModel) -> str:
    tree = model.tree
    whole_levels = int((np.bincount(tree.depth[tree.nodes]).cumsum() <= _MOST_NODES).sum())
    return markup.heading(model.describe()) + f'<div style="display:table">{_branch(model, 0, whole_levels)}</div>'


def _branch(model: TreeModel, node: int, levels: int) -> str:
    tree, schema = model.tree, model.schema
    if not tree.asks[node]:
        return _box(answer(schema, tree.value[node]), points(tree, node), markup.TINT)
    box = _box(question(schema, tree, node), points(tree, node))
    if levels == 1:
        return box + _centred(markup.note(f"… {counted(int(tree.leaf_counts[node]), 'leaf', 'leaves')}"))
    children, cells = tree.children(node), []
    for child in children:
        # The bar that joins the children runs from the middle of the first to the middle of the last.
        start = 50 if child == children[0] else 0
        end = 50 if child == children[-1] else 100
        bar = f'<div style="margin-left:{start}%;width:{end - start}%;border-top:{markup.GREY_LINE}"></div>'
        label = _centred(markup.note(cut_short(condition(schema, tree, child), 60)))
        below = _branch(model, child, levels - 1)
        cells.append(f'<div style="display:table-cell;vertical-align:top">{bar}{_STEM}{label}{below}</div>')
    return f'{box}{_STEM}<div style="display:table;width:100%">{"".join(cells)}</div>'


def _box(title: str, size: str, fill: str = "") -> str:
    style = f"display:inline-block;padding:3px 8px;border-radius:6px;border:{markup.GREY_LINE};{fill}"
    return _centred(f'<div style="{style}">{markup.text(title, 60)}<br>{markup.note(size)}</div>')


def _centred(inner: str) -> str:
    return f'<div style="text-align:center;white-space:nowrap;padding:0 4px">{inner}</div>'
