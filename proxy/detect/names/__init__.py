"""Finds people's names."""

from proxy.detect.names.words import is_common_word, name_parts

__all__ = ["is_common_word", "name_parts"]
