"""Keeps a training run's rounding the same, however many cores it has."""

import torch
from threadpoolctl import threadpool_limits


def fix_arithmetic() -> None:
    """Call this before any other work. Threads would split sums, and so change their last bits."""
    threadpool_limits(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
