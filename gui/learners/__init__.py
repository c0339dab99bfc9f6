"""A folder for each learner's tab, named as in `engine/learners`."""
