"""The perceptron's tab."""
