"""The Rows picture, which takes the place of the canvas's plane: each row as a dot, placed by the model."""
