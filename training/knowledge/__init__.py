"""Builds the lists and the context model that tell public names from private ones."""
