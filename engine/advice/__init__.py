"""The notices that a run gets, with their remedies tried on folds of the training rows."""
