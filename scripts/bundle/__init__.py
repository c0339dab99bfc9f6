"""Builds a Fitscope that needs no Python, for the system that it runs on."""
