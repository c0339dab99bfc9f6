"""Fitscope's mathematics and file formats. Nothing here loads Qt."""

from .errors import InputError
from .evaluation.squares import sums_of_squares
from .evaluation.validation import cross_validate
from .export.script import sklearn_script
from .learners.bayes import NaiveBayes
from .learners.knn import KNN
from .learners.logistic import LogisticRegression
from .learners.mlp import MLP
from .learners.perceptron import Perceptron
from .learners.regression import Regression
from .learners.svm import SVM
from .learners.trees import DecisionTree
from .learners.trees.adaboost import AdaBoost
from .learners.trees.boosting import GradientBoosting
from .learners.trees.forest import RandomForest
from .tables import read_table

__version__ = "0.1.0"
__all__ = [
    "KNN",
    "MLP",
    "SVM",
    "AdaBoost",
    "DecisionTree",
    "GradientBoosting",
    "InputError",
    "LogisticRegression",
    "NaiveBayes",
    "Perceptron",
    "RandomForest",
    "Regression",
    "cross_validate",
    "read_table",
    "sklearn_script",
    "sums_of_squares",
]
