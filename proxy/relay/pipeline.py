"""A request's whole path, in order. Read this file first.

`forward` takes a prompt to its provider and brings the reply back. `mask` is its middle, which the
native API, batch lines, uploads and observe mode run too.

`context.compute(work)` calls `work`, off the event loop if the request is large.
"""

from functools import partial

from proxy.apis.base import Api
from proxy.apis.prompt import Prompt
from proxy.errors import StorageError
from proxy.masking.plan import MaskResult, plan_masking
from proxy.relay import own_words, replies
from proxy.relay.attachments.step import read_attachments
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall
from proxy.relay.sampling import keep_samples
from proxy.runtime.scheduler import Effort
from proxy.scopes.base import Scope

_ATTEMPTS = 100  # some worker wins each round, so this outlasts any real contention


async def forward(call: ModelCall) -> None:
    """Mask a request, record it, send it, and restore the reply. Any error stops it there."""
    context, api = call.context, call.api
    body = await call.parse(await context.read_body())
    scope = await call.choose_scope(body)
    prompt = await context.compute_on_body(partial(call.read_prompt, body))

    masked = await mask(context, prompt, scope, api)
    await call.before_recording(masked)
    await context.record(masked)  # nothing leaves before its audit record is stored

    restorer = await call.restorer_for(masked)
    stream = api.stream(body, restorer, context.limits.held_tool_call)
    encoded = await context.compute(partial(api.encode, body), effort=Effort.ENCODE)
    del body, prompt  # a long stream need not keep its request in memory

    async with context.call_provider(encoded) as reply:
        del encoded
        await replies.restore(call, reply, stream, restorer)


async def mask(
    context: RequestContext, prompt: Prompt, scope: Scope, api: Api | None = None
) -> MaskResult:
    """Put tokens in place of the prompt's values. With `api`, also tell the model about them."""
    attachments = await read_attachments(context, prompt)  # their texts join the prompt's
    scope = attachments.with_uploaded_values(scope)
    scan = await context.scan(prompt)
    texts = prompt.texts()

    async with scope.in_use():
        for _ in range(_ATTEMPTS):
            known = await scope.load(texts)
            make_plan = partial(plan_masking, scan, known, scope.numbering)
            plan = await context.compute(make_plan)
            if api and await own_words.recognise(context, scan, plan, known):
                plan = await context.compute(make_plan)  # what the provider wrote goes back as is
            context.refuse_if(plan.refusal())
            if await scope.commit(plan):  # a token is stored before it is used
                break
        else:
            raise StorageError("Too many requests are adding values to this session at once.")
        # A token that the request already holds can be restored too, if it is the scope's own.
        masked = await context.compute(lambda: plan.apply(scope.shown_by(texts, known)))

    context.conversations.keep(scan.conversation)
    await keep_samples(context, scan, plan)  # only if the policy sets `review`
    await attachments.write(masked)
    if api:
        await context.compute(partial(plan.tell_model, api, masked), effort=Effort.PARSE)
    return masked
