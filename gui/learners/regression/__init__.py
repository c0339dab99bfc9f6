"""The regression's tab."""
