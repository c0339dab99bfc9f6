"""The experiments' speed.  Run:  python -m tests.benchmarks.experiments [--frames]

A sweep of degrees beside scikit-learn, then each textbook case at its usual size and ten times that, on all cores.
With --frames, each is run in a real window instead, and the waits of an 8 ms timer are measured.
"""

import argparse
import gc
import secrets
import time
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine.compiled import load_all
from engine.data.dataset import Recipe
from engine.data.presets import generate
from engine.evaluation.validation import assign_folds
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.heat_map import HeatReport
from engine.experiments.sweep import Sweep
from engine.experiments.trainer import Trainer
from engine.learners.regression.algorithm import Regression
from gui.shell.app import start_application
from gui.shell.registry import VIEWS
from gui.shell.window import MainWindow
from tests.benchmarks.frames import spin
from tests.benchmarks.timing import best_seconds, report

LEARNERS = [learner for view in VIEWS for learner in view.learners]
DEGREES = range(1, 16)


def sweep_degrees(points):
    """Only our side also fits each degree to all rows and pictures it."""
    dataset = generate(Recipe("sine", points, 0.5, secrets.randbelow(9999)), test_share=0)
    pipeline = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())

    def theirs():
        return validation_curve(
            pipeline,
            dataset.inputs.values,
            dataset.target,
            param_name="polynomialfeatures__degree",
            param_range=DEGREES,
            cv=PredefinedSplit(assign_folds(dataset, 5)),
            scoring="neg_root_mean_squared_error",
        )

    seconds = best_seconds(lambda: Sweep(values=DEGREES).run(Regression(), dataset), theirs)
    report(f"Degrees 1 to 15, 5 folds, {points:,} points", *seconds)


def case_seconds(kind, task, times):
    case = kind.textbook[task]
    dataset = generate(replace(case.recipe, size=times * case.recipe.size))
    experiment, pictured = kind(**case.options), []

    def work():
        trainer, began = Trainer(case.learner, dataset, LEARNERS), time.perf_counter()
        for found in experiment.prepared(trainer).reports(trainer):
            if isinstance(found, HeatReport) and (found.estimates[len(found.results) - 1 :] or found.finding):
                pictured.append(time.perf_counter() - began)

    (seconds,) = best_seconds(work, repeats=1, all_cores=True)
    return f"{len(dataset):>8,} points {seconds:6.2f} s" + (f" (every cell by {pictured[0]:.2f} s)" if pictured else "")


def frames():
    _application, window = start_application(), MainWindow()
    window.show()
    load_all()
    gc.freeze()
    print(f"{'':<36}{'median':>10}{'99th':>10}{'longest':>10}{'in all':>9}")
    for task in ("classification", "regression"):
        window.document.go_to_screen("Experiments", task)
        screen = window.screen_in_view
        for name in EXPERIMENTS:
            ticks = []
            screen.run(name, textbook=True)
            spin(60, ticks.append, until=lambda screen=screen: not screen.client.busy)
            gaps = 1000 * np.diff([0, *ticks])
            figures = "".join(f"{gap:7.1f} ms" for gap in np.percentile(gaps, [50, 99, 100]))
            print(f"{name + ', ' + task:<36}{figures}{ticks[-1]:7.1f} s", flush=True)
    window.close_without_asking()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", action="store_true")
    if parser.parse_args().frames:
        frames()
        return
    print(f"{'':<52}{'Fitscope':>12}{'scikit-learn':>13}")
    for points in (51, 510, 5100):
        sweep_degrees(points)
    for name, kind in EXPERIMENTS.items():
        for task in kind.textbook:
            print(f"{name + ', ' + task:<36}", *(case_seconds(kind, task, times) for times in (1, 10)), flush=True)


if __name__ == "__main__":
    main()
