"""What the random forest, AdaBoost and gradient boosting have in common."""
