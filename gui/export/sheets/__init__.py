"""Sheets for a class: the two PDFs with their figures, and the page of the export dialog."""
