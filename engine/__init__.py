"""Fitscope's mathematics and file formats. Nothing here loads Qt."""

from .comparison.difference import first_difference
from .core.learner import Learner
from .errors import InputError
from .estimator import as_estimator
from .evaluation.importance import permutation_importance
from .evaluation.squares import sums_of_squares
from .evaluation.validation import cross_validate
from .export.script import sklearn_script
from .tables import read_table

# The registry: one line for each learner, in the order of the window's tabs.
# isort: off
from .learners.perceptron import Perceptron as Perceptron
from .learners.mlp import MLP as MLP
from .learners.regression import Regression as Regression
from .learners.logistic import LogisticRegression as LogisticRegression
from .learners.trees import DecisionTree as DecisionTree
from .learners.trees.forest import RandomForest as RandomForest
from .learners.trees.adaboost import AdaBoost as AdaBoost
from .learners.trees.boosting import GradientBoosting as GradientBoosting
from .learners.bayes import NaiveBayes as NaiveBayes
from .learners.bayes.discriminants import LDA as LDA
from .learners.bayes.discriminants import QDA as QDA
from .learners.svm import SVM as SVM
from .learners.knn import KNN as KNN
# isort: on

LEARNERS = tuple(each for each in globals().values() if isinstance(each, type) and Learner in each.__mro__[1:])

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "as_estimator",
    "cross_validate",
    "first_difference",
    "permutation_importance",
    "read_table",
    "sklearn_script",
    "sums_of_squares",
]
__all__.extend(learner.__name__ for learner in LEARNERS)
