"""Keeps a worker's resident memory level over a long run."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from glibc's malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_arena() -> None:
    """glibc gives threads heaps of their own, and what one frees the others cannot use."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """glibc keeps freed pages that lie below a block in use, such as a cache's. It blocks."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
