"""Masks a file as a request's only attachment would be, storing and sending nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from proxy.apis.media import Piece
from proxy.explain.trial import SampleSigner
from proxy.masking.cache import SpanCache
from proxy.masking.plan import MaskResult, mask_alone
from proxy.masking.scan import scan_prompt
from proxy.policy.policy import Policy
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.lone import LoneFile
from proxy.relay.attachments.step import Attachments


class FileTrial(NamedTuple):
    """What the model would get in a file's place. No pieces means the file itself, unread."""

    pieces: Sequence[Piece]
    masked: MaskResult


async def try_file(
    jobs: Jobs, policy: Policy, data: bytes, filename: str, media_type: str = ""
) -> FileTrial:
    """Raises the RefusalError that a request would get if the policy were enforced."""
    file = LoneFile(data, media_type, filename, is_upload=False)
    attachments = Attachments(file.prompt, policy, jobs, {})
    await attachments.read()
    if attachments.refusal:
        raise attachments.refusal
    plan, masked = await jobs.compute(
        lambda: mask_alone(scan_prompt(file.prompt, policy, SpanCache()), SampleSigner()),
        attachments.characters,
    )
    if refusal := plan.refusal():
        raise refusal
    await attachments.write(masked)
    return FileTrial(file.pieces, masked)
