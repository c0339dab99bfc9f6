"""Lays out and paints the lines of a working, for the window and for paper alike. It knows of no widget."""
