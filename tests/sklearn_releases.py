"""Run every learner's exported scripts under another interpreter, and list those that fail, warn or score differently.

    python -m tests.sklearn_releases PYTHON [PYTHON ...]

Each interpreter needs only scikit-learn and pandas.
"""

import json
import math
import subprocess
import sys

import numpy as np

import engine
from engine.core.kinds import Choice, Flag

RUNNER = """
import contextlib, io, json, sys, warnings
import sklearn
results = {}
for name, source in json.load(sys.stdin).items():
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("always")
        try:
            exec(source, names := {})
            score, faults = names["model"].score(names["X"], names["y"]), []
        except Exception as error:
            score, faults = None, [repr(error)]
    results[name] = score, faults + sorted({f"{each.category.__name__}: {each.message}" for each in caught})
print(json.dumps([sklearn.__version__, results]))
"""
SHORT = {"n_estimators": 4}
NUMBERS = {
    "C": [{"C": 0.1}, {"C": math.inf}],
    "l1_ratio": [{"l1_ratio": 1}, {"l1_ratio": 0.5, "alpha": 2}, {"l1_ratio": 0.5, "C": 0.5}],
    "alpha": [{"alpha": 2}],
    "degree": [{"degree": 2}, {"degree": 6}],
    "shrinkage": [{"shrinkage": 0.2}],
    "ddof": [{"ddof": 1}],
    "priors": [{"priors": (0.3, 0.7)}],
    "threshold": [{"threshold": 0.5}],
    "decision_threshold": [{"decision_threshold": 0.3}],
}


def variants(learner):
    """The changes to try: none, each other choice or flag, and some numbers."""
    yield {}
    for setting in learner.settings():
        if setting.name != "task" and isinstance(setting.kind, Choice | Flag) and setting.applies(learner):
            values = setting.values_to_try()
            yield from ({setting.name: value} for value in values if value != getattr(learner, setting.name))
        yield from (changes for changes in NUMBERS.get(setting.name, ()) if all(hasattr(learner, n) for n in changes))


def tables(task):
    generator = np.random.default_rng(0)
    a, b, noise = generator.normal(size=(3, 60))
    value, kind = a + b + noise, generator.choice(["p", "q", "r"], 60).astype(object)
    kind[::13] = None
    mixed = {"a": np.where(np.arange(60) % 17, a, np.nan), "b": b, "kind": kind}
    if task == "regression":
        return {"one input": (a, value), "mixed": (mixed, value)}
    return {"two classes": (np.column_stack([a, b]), value > 0), "mixed": (mixed, np.digitize(value, [-0.7, 0.7]))}


def scripts():
    texts = ["win a big prize now", "see you at lunch today", "lunch is at noon today", "claim your big prize now"]
    for words in ("multinomial", "bernoulli"):
        yield words, engine.sklearn_script(engine.NaiveBayes(distribution=words), texts, [1, 0, 0, 1])
    for kind in engine.LEARNERS:
        for task in kind.tasks:
            base = kind(**{name: value for name, value in SHORT.items() if hasattr(kind, name)}).for_task(task)
            for changes in variants(base):
                if changes.get("oob_score"):  # with few trees, some rows are never left out
                    changes |= {"n_estimators": 30}
                if changes.get("C") == math.inf and hasattr(base, "kernel"):  # a hard margin needs separable classes
                    yield "hard margin", engine.sklearn_script(kind(**changes), [0, 1, 3, 4], [0, 0, 1, 1])
                    continue
                for table, (X, y) in tables(task).items():
                    try:
                        source = engine.sklearn_script(base.changed(**changes), X, y)
                    except engine.InputError:  # these settings do not suit this table
                        continue
                    yield f"{kind.__name__} {task} {changes} on {table}", source


def main(interpreters):
    sources, first, faulty = json.dumps(dict(scripts())), None, False
    for python in interpreters:
        output = subprocess.run([python, "-c", RUNNER], input=sources, stdout=subprocess.PIPE, text=True, check=True)
        release, results = json.loads(output.stdout)
        first = first or results
        print(f"scikit-learn {release}: {len(results)} scripts", flush=True)
        for name, (score, faults) in results.items():
            faulty |= bool(faults)
            for fault in faults:
                print(f"  {name}: {' '.join(fault.split())[:160]}")
            if None not in (score, first[name][0]) and abs(score - first[name][0]) > 0.02:
                print(f"  {name}: scores {score:.3f}, and {first[name][0]:.3f} under the first interpreter")
    return faulty


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
