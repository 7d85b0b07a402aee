"""Small operations that the networks share."""

import torch
from torch import Tensor
from torch.nn import functional


def shift(values: Tensor, step: int) -> Tensor:
    return functional.pad(values, (0, 0, step, -step))


def dropout(values: Tensor, share: float) -> Tensor:
    # Several times faster than nn.Dropout on a CPU.
    return values * ((torch.rand(values.shape) >= share) / (1 - share))
