"""A user's column or class is never typeset as mathematics, in any learner's card or working."""

import re

import numpy as np
import pytest

from engine.explain.lines import EquationLine, TableLines
from engine.explain.notation import LITERAL_END, LITERAL_START
from tests.engine.learners.test_contract import every_learner, examples


def mathematics_in(explanation):
    """Every piece of text that is parsed as mathematics."""
    tokens = [token for formula in explanation.formulas for token in formula.equation]
    for line in explanation.working().lines(rows=3):
        if isinstance(line, EquationLine):
            tokens += line.tokens
        elif isinstance(line, TableLines):
            yield from line.columns
            for cell in (cell for row in line.rows for cell in row.cells):
                tokens += cell.formula.equation if cell.formula else cell.tokens
    yield from (token.text for token in tokens if token.role != "remark")


@every_learner
@pytest.mark.parametrize("standardized", [False, True])
def test_names_stay_text(learner, classes, standardized):
    X, y = examples(classes)
    if scaling := learner.setting_for("input_scaling"):
        learner = learner.changed(**{scaling.name: standardized})
    table = {"a / USER": X[:, 0], "USER_b": X[:, 1], "USER^2": np.resize(np.array(["p < USER", "q"], object), len(X))}
    labels = {label: f"{number} / USER" for number, label in enumerate(np.unique(y))}
    steps = list(learner.steps(table, [labels[label] for label in y] if classes else y))
    explanations = [part for step in (*steps[:3], steps[-1]) for part in step.phases()]
    explanations.append(steps[-1].model.explain({name: cells[0] for name, cells in table.items()}))
    assert not {text for each in explanations for text in mathematics_in(each) if re.search("z[₁₂₃₄]", text)}
    quoted = re.compile(f"{LITERAL_START}[^{LITERAL_END}]*{LITERAL_END}")
    assert not {text for each in explanations for text in mathematics_in(each) if "USER" in quoted.sub("", text)}
