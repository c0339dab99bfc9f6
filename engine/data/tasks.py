"""The two kinds of thing that a learner can be asked to predict."""

CLASSIFICATION = "classification"


REGRESSION = "regression"
TASKS = (CLASSIFICATION, REGRESSION)
