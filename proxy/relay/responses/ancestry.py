"""Finds what a request goes on from."""

import secrets
from dataclasses import replace

from proxy.apis.openai.responses.references import Reference
from proxy.errors import RefusalError
from proxy.relay.context import RequestContext
from proxy.relay.responses.trace import ChainState

# A trace covers all the turns before its own, so older reasoning only shows a mixed history.
_REASONING_LOOKED_UP = 16
_MOST_STORED_ITEMS = 10_000  # each may be another team's, so each is looked up


def new_trace() -> ChainState:
    return ChainState(secrets.token_hex(12))


async def trace_of(context: RequestContext, reference: Reference) -> ChainState:
    """One with an empty map if this caller has none."""
    return await ancestry(context, reference, [])


async def ancestry(
    context: RequestContext, continued: Reference | None, items: list[Reference]
) -> ChainState:
    """The trace of what is continued, else of the newest of these items that has one."""
    older = [item for item in items[_REASONING_LOOKED_UP:] if not item.is_reasoning]
    named = ([continued] if continued else []) + items[:_REASONING_LOOKED_UP] + older
    if len(named) > _MOST_STORED_ITEMS:
        problem = f"The request names over {_MOST_STORED_ITEMS} stored items. Use a conversation."
        raise RefusalError("request_too_large", problem)
    if not named:
        return new_trace()
    found = await context.runtime.stored(lambda: [_look_up(context, each) for each in named])
    trace = found[0] if continued else next(filter(None, found), None)
    if trace is None:
        return _unmapped(context, continued, items)
    mixed = any(other is None or other.lineage != trace.lineage for other in found)
    return replace(trace, doubtful=trace.doubtful or mixed)


def _look_up(context: RequestContext, reference: Reference) -> ChainState | None:
    link = context.runtime.state.vault.get_link(reference.kind, reference.name)
    if link is None:
        return None
    if link.team != context.caller.team.name:
        if reference.is_reasoning:  # it only accompanies turns that the request itself carries
            return None
        problem = f"The request names a stored {reference.kind} that is not this team's."
        raise RefusalError("unknown_chain", problem)
    return ChainState.opened(link.data) if link.caller == context.caller.name else None


def _unmapped(
    context: RequestContext, continued: Reference | None, items: list[Reference]
) -> ChainState:
    # A replayed conversation must keep its counters, unless its tokens have no cap to tell by.
    replayed = not continued and all(item.is_reasoning for item in items)
    hashed = not replayed or context.policy.tokens.style == "short"
    trace = replace(new_trace(), hashed=hashed, doubtful=True)
    if continued and continued.kind == "conversation":
        # Named after it, so that all of this caller's turns find one log, with or without a link.
        name = continued.name
        return replace(
            trace, lineage=name, name=f"conversation {name}", position=None, borrowed=True
        )
    return trace
