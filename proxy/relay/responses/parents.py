"""Finds the state of the stored turn that a request goes on from."""

import secrets
from dataclasses import replace

from proxy.apis.openai.responses.references import Reference
from proxy.errors import RefusalError
from proxy.relay.context import RequestContext
from proxy.scopes.chain_state import ChainState

# A state covers all the turns before its own, so older reasoning only shows a mixed history.
_REASONING_LOOKED_UP = 16
_MOST_STORED_ITEMS = 10_000  # each may be another team's, so each is looked up


def addressed(context: RequestContext) -> Reference:
    """The response or conversation that the request's path names."""
    if "response_id" in context.params:
        return Reference("response", context.params["response_id"])
    return Reference("conversation", context.params["conversation_id"])


def _new_state() -> ChainState:
    return ChainState(secrets.token_hex(12))


async def state_of(context: RequestContext, reference: Reference) -> ChainState:
    """One with an empty map if this caller has none."""
    return await parent_state(context, reference, [])


async def parent_state(
    context: RequestContext, continued: Reference | None, items: list[Reference]
) -> ChainState:
    """The state of what is continued, else of the newest of these items that has one."""
    older = [item for item in items[_REASONING_LOOKED_UP:] if not item.is_reasoning]
    named = ([continued] if continued else []) + items[:_REASONING_LOOKED_UP] + older
    if len(named) > _MOST_STORED_ITEMS:
        problem = f"The request names over {_MOST_STORED_ITEMS} stored items. Use a conversation."
        raise RefusalError("request_too_large", problem)
    if not named:
        return _new_state()
    found = await context.stored(lambda: [_look_up(context, each) for each in named])
    state = found[0] if continued else next(filter(None, found), None)
    if state is None:
        return _unmapped(context, continued, items)
    is_mixed = any(other is None or other.lineage != state.lineage for other in found)
    return replace(state, doubtful=state.doubtful or is_mixed)


def _look_up(context: RequestContext, reference: Reference) -> ChainState | None:
    link = context.vault.get_link(reference.kind, reference.name)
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
    hashed = not replayed or context.policy.token_style.guessable
    state = replace(_new_state(), hashed=hashed, doubtful=True)
    if continued and continued.kind == "conversation":
        # Named after it, so that all of this caller's turns find one log, with or without a link.
        name = continued.name
        return replace(
            state, lineage=name, name=f"conversation {name}", position=None, borrowed=True
        )
    return state
