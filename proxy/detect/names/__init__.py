"""Finds people's names. Read finder.py first."""

from proxy.detect.names.finder import NameFinder, load_name_finder
from proxy.detect.names.knowledge.lists import is_given_name
from proxy.detect.names.knowledge.terms import is_in_term
from proxy.detect.names.parts import name_parts
from proxy.detect.names.words import is_common_word

__all__ = [
    "NameFinder",
    "is_common_word",
    "is_given_name",
    "is_in_term",
    "load_name_finder",
    "name_parts",
]
