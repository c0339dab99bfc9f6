"""The Naive Bayes tab."""
