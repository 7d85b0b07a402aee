"""Finds people's names."""

from proxy.detect.names.finder import NameFinder, load_name_finder
from proxy.detect.names.words import is_common_word, name_parts

__all__ = ["NameFinder", "is_common_word", "load_name_finder", "name_parts"]
