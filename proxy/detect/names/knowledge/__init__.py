"""Tells the names that the model needs to see from those of private people."""
