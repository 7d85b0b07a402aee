"""Stops a scan that has run out of time."""

import time


def check_deadline(deadline: float | None) -> None:
    if deadline is not None and time.monotonic() > deadline:
        raise TimeoutError("detection ran out of time")
