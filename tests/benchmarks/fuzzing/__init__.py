"""Spoilt input for every reader."""
