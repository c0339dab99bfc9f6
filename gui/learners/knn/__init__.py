"""The kNN tab."""
