"""Minting, parsing and repairing tokens."""
