"""Finds people's names."""
