"""The tabs of the decision tree and of its ensembles."""
