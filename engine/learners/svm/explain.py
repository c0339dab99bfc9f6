"""One step of the solver, as it goes on the board."""

from ...arrays import Floats
from ...core.roles import Cell
from ...explain.explanation import Formula
from ...explain.expression import Mark, Number, smallest
from ...explain.notation import subscript
from .smo import Move, Solver


def symbol(solver: Solver) -> str:
    """Textbooks write α ≥ 0 for classes, and its signed form β for regression."""
    return "α" if solver.classifies else "β"


def _shown(solver: Solver, beta: float) -> float:
    return abs(beta) if solver.classifies else beta


def step_formulas(solver: Solver, move: Move, rows: tuple[int, int]) -> tuple[Formula, ...]:
    """`rows` are the pair's places in the data set."""
    marks = [Mark("row", row) for row in rows]
    i, j = (subscript(row + 1) for row in rows)
    a: Floats = solver.points[move.points[0]]
    rule, work = solver.kernel.worked(a, solver.points[move.points[1]], marks[0])
    violation = move.residuals[0] - move.residuals[1]
    residual = "r = y − Σ α·y·K" if solver.classifies else "r = y − Σ β·K ± ε"
    difference = Number(move.residuals[0], marks[0]) - Number(move.residuals[1], marks[1])
    curvature = Number(move.selves[0], marks[0]) + Number(move.selves[1], marks[1]) - 2 * Number(move.between)
    rooms = [Number(room, mark) for room, mark in zip(move.rooms, marks, strict=True)]
    if move.curvature > 0:
        size_rule, size = f"min(v / η, room{i}, room{j})", smallest(Number(violation) / move.curvature, *rooms)
    else:
        size_rule, size = f"min(room{i}, room{j})", smallest(*rooms)
    lines = [
        Formula("v", violation, f"r{i} − r{j}", difference, remark=f"the violation, with {residual}"),
        Formula("K(i, j)", move.between, rule, work),
        Formula("η", move.curvature, "K(i, i) + K(j, j) − 2·K(i, j)", curvature, remark="the curvature"),
        Formula("δ", move.size, size_rule, size),
    ]
    for index, old, new, mark in zip((i, j), move.old, move.new, marks, strict=True):
        old, new = _shown(solver, old), _shown(solver, new)
        work = Number(old, mark) + move.size if new >= old else Number(old, mark) - move.size
        lines.append(Formula(symbol(solver) + index, new, "", work, mark, assigns=True))
    return tuple(lines)


def step_sentence(solver: Solver, move: Move, rows: tuple[int, int]) -> str:
    edge = "margin" if solver.classifies else "tube"
    sentence = f"Points i = {rows[0] + 1} and j = {rows[1] + 1} disagree on where the {edge} lies."
    for row, new in zip(rows, move.new, strict=True):
        if new == 0:
            sentence += f" Point {row + 1} stops being a support vector."
        elif abs(new) == solver.C:
            sentence += f" Point {row + 1} reaches the limit C."
    return sentence


def board_titles(letter: str) -> list[str]:
    return ["point i", "point j", "r of i", "r of j", "violation", "η", "δ", f"{letter} of i", f"{letter} of j"]


def board_row(solver: Solver, move: Move, rows: tuple[int, int]) -> list[Cell]:
    violation = move.residuals[0] - move.residuals[1]
    multipliers = (_shown(solver, beta) for beta in move.new)
    return [*(str(row + 1) for row in rows), *move.residuals, violation, move.curvature, move.size, *multipliers]
