"""A class's name is enough to find it."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_class_name_is_defined_twice():
    places = defaultdict(list)
    for path in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Learner" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
