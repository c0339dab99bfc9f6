"""The MLP's tab."""
