"""The Logistic tab."""
