"""No step of masking works through many values without letting other teams' work run."""

import random
import sys

from proxy import pacing
from tests.support.boundary import Turn


def longest_stretch(count, monkeypatch):
    """The most Python calls between two pause points, in masking a list of this many phones."""
    rng = random.Random(0)
    phones = (f"+1 415 {rng.randrange(200, 999)} {rng.randrange(10**4):04}" for _ in range(count))
    text = "\n".join(phones)
    stretches = [0]

    def count_call(frame, event, argument):
        stretches[-1] += event == "call" and "/masking/" in frame.f_code.co_filename

    monkeypatch.setattr(pacing.this_thread, "give_way", lambda: stretches.append(0) or 0.0)
    sys.setprofile(count_call)
    try:
        turn = Turn(text)
    finally:
        sys.setprofile(None)
    assert "415" not in turn.text.split()
    return max(stretches)


def test_the_work_between_pause_points_does_not_grow_with_a_list(monkeypatch):
    assert longest_stretch(4000, monkeypatch) < 1.5 * longest_stretch(400, monkeypatch)
