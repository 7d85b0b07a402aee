"""A request's way to its provider and back. Start with `pipeline.py`."""
