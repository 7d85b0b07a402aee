"""Keeps a worker's resident memory level over a long run."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_KEPT_FREE, _LARGEST_IN_HEAP = 16 * 2**20, 4 * 2**20
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def configure() -> None:
    if _GLIBC:
        # glibc gives threads heaps of their own, and what one frees the others cannot use.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        # It would also give a large request's pages back at once, only to ask for them again.
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _KEPT_FREE)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGEST_IN_HEAP)


def give_back_free_memory() -> None:
    """glibc keeps freed pages that lie below a block in use, such as a cache's. It blocks."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
