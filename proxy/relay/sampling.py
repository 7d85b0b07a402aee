"""Keeps samples of a request's findings, where the policy sets `review`."""

import logging
from functools import partial

from proxy.errors import StorageError
from proxy.masking.plan import MaskPlan
from proxy.masking.samples import take_samples
from proxy.masking.scan import PromptScan
from proxy.relay.context import RequestContext
from proxy.runtime.logs import log


async def keep_samples(context: RequestContext, scan: PromptScan, plan: MaskPlan) -> None:
    """No promise rests on a sample, so the request goes on if they cannot be stored."""
    review, team = context.policy.review, context.caller.team.name
    if not review.samples or not any(plan.places):
        return
    texts = [page.text for page in scan.pages]
    samples = await context.compute(partial(take_samples, texts, plan.places))
    try:
        await context.stored(
            partial(context.vault.add_samples, team, samples, review.samples, review.ttl)
        )
    except StorageError as error:
        log(logging.WARNING, "review samples not stored", team=team, problem=str(error))
