"""Stops a scan that has run out of time."""

from proxy.pacing import pause_point, working_clock


def check_deadline(deadline: float | None) -> None:
    """`deadline` is a time on `working_clock`. This is also a point at which a scan gives way."""
    pause_point()
    if deadline is not None and working_clock() > deadline:
        raise TimeoutError("detection ran out of time")
