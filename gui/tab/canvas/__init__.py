"""The main plot: data, the model over it, and the drawing tools."""
