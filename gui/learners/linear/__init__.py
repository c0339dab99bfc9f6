"""What the tabs of the two linear models share."""
