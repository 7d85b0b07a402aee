"""Finds names in the scripts and languages that have a model of their own."""
