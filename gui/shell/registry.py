"""The tabs, in order. A new learner is one line here."""

from gui.compare.screen import CompareScreen
from gui.experiments.screen import ExperimentsScreen
from gui.learners.bayes.view import NaiveBayesView
from gui.learners.knn.view import KNNView
from gui.learners.logistic.view import LogisticView
from gui.learners.mlp.view import MLPView
from gui.learners.perceptron.view import PerceptronView
from gui.learners.regression.view import RegressionView
from gui.learners.svm.view import SVMView
from gui.learners.trees.ensemble_view import EnsembleView
from gui.learners.trees.view import TreeView
from gui.lessons.screen import LessonsScreen
from gui.tab.base import Screen
from gui.tab.view import LearnerView

VIEWS: tuple[type[LearnerView], ...] = (
    PerceptronView,
    MLPView,
    RegressionView,
    LogisticView,
    TreeView,
    EnsembleView,
    NaiveBayesView,
    SVMView,
    KNNView,
)

SCREENS: tuple[type[Screen], ...] = (CompareScreen, ExperimentsScreen, LessonsScreen)
