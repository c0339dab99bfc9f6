"""A lasso path of 100 penalties on 1,000 × 50, beside scikit-learn's.  Run:  python -m tests.benchmarks.lasso_path"""

import numpy as np
from sklearn.linear_model import lasso_path

from engine.learners.regression.lasso import Moments
from engine.learners.regression.path import weights_along
from tests.benchmarks.timing import best_seconds, report


def compare(name, shared):
    generator = np.random.default_rng()
    X = generator.normal(size=(1000, 50)) + shared * generator.normal(size=(1000, 1))
    y = X[:, :10] @ generator.normal(size=10) + generator.normal(size=1000)
    X, y = X - X.mean(axis=0), y - y.mean()
    alphas, theirs, _ = lasso_path(X, y)

    def ours():
        return weights_along(Moments.of(X, y), 1000 * alphas, 1.0)

    seconds = best_seconds(ours, lambda: lasso_path(X, y, alphas=alphas), repeats=7, patience=1.0)
    report(f"lasso path: {name} inputs", *seconds, f"weights differ by {np.abs(ours()[:, 1:] - theirs.T).max():.1g}")


def main():
    compare("independent", 0.0)
    compare("correlated", 0.7)


if __name__ == "__main__":
    main()
