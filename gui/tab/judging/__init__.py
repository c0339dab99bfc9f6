"""Pages that judge any learner: scores, mistakes, thresholds and folds."""
