"""What regression and logistic regression share. It is not a learner itself."""
