"""The decision tree, and the ensembles that are made of trees."""
