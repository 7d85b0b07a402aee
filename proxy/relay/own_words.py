"""Keeps and looks up the digests of what a provider wrote. masking/own_words.py says why."""

from functools import partial

from proxy.masking.own_words import guesses
from proxy.masking.plan import MaskPlan
from proxy.masking.scan import PromptScan
from proxy.masking.token_map import TokenMap
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall
from proxy.restoring.reply import ReplyRestorer
from proxy.runtime.scheduler import Effort


async def remember(call: ModelCall, restorer: ReplyRestorer) -> None:
    """Call it before the client has the reply's end, since the next turn may come at once."""
    if not call.api.has_turns:
        return
    context = call.context
    digests = await context.compute(restorer.digests, restorer.transcript.size, Effort.PARSE)
    if not digests:
        return
    names = [_name(context, digest) for digest in digests]
    # A program answers a tool call within milliseconds, perhaps on another worker.
    if call.api.signs_its_prefix or restorer.transcript.has_tools:
        await context.services.digests.add_now(names)
    else:
        context.services.digests.add_soon(names)


async def recognise(
    context: RequestContext, scan: PromptScan, plan: MaskPlan, known: TokenMap
) -> bool:
    """Mark the scan's texts that the provider wrote. If there are any, the plan is out of date."""
    if not any(slot.by_model for slot in scan.prompt.slots):
        return False
    possible = await context.compute(partial(guesses, scan, plan, known), effort=Effort.PARSE)
    if not possible:
        return False
    names = [_name(context, guess.digest) for guess in possible]
    held = await context.services.digests.held(names)
    for guess, name in zip(possible, names, strict=True):
        if name in held:
            guess.accept()
    return bool(held)


def _name(context: RequestContext, digest: bytes) -> str:
    """What one upstream wrote to one caller is news to any other. The vault keys this hash."""
    caller, upstream = context.caller, context.caller.team.upstreams.get(context.provider.name)
    return "\n".join(
        (caller.team.name, caller.name, upstream.url if upstream else "", digest.hex())
    )
