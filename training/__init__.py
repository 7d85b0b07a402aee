"""Rebuilds the name tagger and its word lists. docs/model-card.md has the command."""
