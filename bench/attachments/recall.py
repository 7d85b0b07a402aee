"""Of the values that the detectors find in a text, how many are painted over in its picture."""

import random
from collections import Counter
from itertools import product

import numpy as np
from PIL import Image, ImageDraw

from bench.attachments import samples
from bench.attachments.inline import inline_jobs
from bench.rig.client import table
from proxy.attachments.content import Patch
from proxy.explain.trial import Trial
from proxy.policy.policy import Policy
from proxy.relay.attachments.trial import try_file

_PAINTED = 0.9  # of a character's ink; a value counts only if each of its characters has this


async def report(policy: Policy, seed: int, sizes: tuple[int, ...]) -> None:
    jobs, workers = inline_jobs()
    rng = random.Random(seed)
    tallies: dict[str, Counter[str]] = {}
    for look, size in product(samples.LOOKS, sizes):
        picture = samples.picture(rng, look, size, samples.lines(rng))
        trial = await try_file(jobs, policy, picture.data, picture.name)
        read = {entry.value for entry in trial.masked.shown.values()}
        read |= {value for _, value in trial.masked.unnamed}
        painted = _painted_share(picture, *workers.last_arguments)
        tally = Counter[str]()
        is_other = ~np.isnan(painted)
        for span, value, _ in Trial(policy, picture.text).hidden:
            is_hidden = np.nanmin(painted[span.start : span.end]) >= _PAINTED
            tally.update(values=1, hidden=int(is_hidden), exact=value in read)
            is_other[span.start : span.end] = False
            if not is_hidden:
                print(f"Missed in {look} at {size} px: {value}")
        tally.update(others=int(is_other.sum()), kept=int((painted[is_other] < 0.5).sum()))
        for group in (look, f"{size} px", "all"):
            tallies.setdefault(group, Counter()).update(tally)
    groups = (*samples.LOOKS, *(f"{size} px" for size in sizes), "all")
    header = ["Pictures", "Values", "Painted over", "Read exactly", "Other characters left"]
    print(table(header, *([group, *_figures(tallies[group])] for group in groups)))


def _figures(tally: Counter[str]) -> list[object]:
    values = tally["values"]
    shares = tally["hidden"] / values, tally["exact"] / values, tally["kept"] / tally["others"]
    return [values, *(f"{share:.1%}" for share in shares)]


def _painted_share(picture: samples.Picture, patches: list[Patch]) -> np.ndarray:
    """For each character of the text, how much of its ink is under a patch. NaN for a space."""
    cover = Image.new("1", picture.owners.shape[::-1])
    for patch in patches:
        ImageDraw.Draw(cover).polygon(patch.box.corners(), fill=1)
    count = len(picture.text) + 1
    ink = np.bincount(picture.owners.ravel(), minlength=count)[1:]
    covered = np.bincount(picture.owners[np.asarray(cover)], minlength=count)[1:]
    has_ink = (ink > 0) & np.array([not character.isspace() for character in picture.text])
    return np.where(has_ink, covered / np.maximum(ink, 1), np.nan)
