"""The Working page: the whole solution of a step, a prediction or the scores."""
