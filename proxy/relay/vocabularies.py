"""Turns a model's token ids back into text, so that the text can be scanned."""

import asyncio
import logging
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from proxy.apis.jsonio import JsonObject
from proxy.apis.openai import tokenids
from proxy.relay.context import RequestContext
from proxy.runtime.logs import log
from proxy.runtime.scheduler import Effort

_PATIENCE = 15.0  # seconds; tiktoken downloads a vocabulary with no timeout of its own
_RETRY_AFTER = 600.0


class _Attempt(NamedTuple):
    started: float
    result: Future[tokenids.Decode | None]


class Vocabularies:
    """Loads each of tiktoken's vocabularies once, on a thread that nothing has to wait for."""

    def __init__(self) -> None:
        self._attempts: dict[str, _Attempt] = {}

    async def decoder(self, name: str) -> tokenids.Decode:
        started, result = self._attempt(name)
        if not result.done() and (left := started + _PATIENCE - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.wrap_future(result), left)
        if result.done() and (decode := result.result()):
            return decode
        raise tokenids.unreadable(f"tiktoken cannot load its vocabulary {name} here")

    def _attempt(self, name: str) -> _Attempt:
        last = self._attempts.get(name)
        failed = last and last.result.done() and last.result.result() is None
        if last and not (failed and time.monotonic() > last.started + _RETRY_AFTER):
            return last
        attempt = self._attempts[name] = _Attempt(time.monotonic(), Future())
        attempt.result.set_running_or_notify_cancel()  # so that a caller who leaves cancels nothing
        threading.Thread(target=_load, args=(name, attempt.result), daemon=True).start()
        return attempt


def _load(name: str, result: Future[tokenids.Decode | None]) -> None:
    import tiktoken

    try:
        result.set_result(tiktoken.get_encoding(name).decode)
    except Exception as error:
        log(logging.WARNING, "cannot load a tiktoken vocabulary", error=error, vocabulary=name)
        result.set_result(None)


_vocabularies = Vocabularies()


def _vocabulary_of(model: object, fallback: str | None) -> str:
    try:
        import tiktoken
    except ImportError:
        raise tokenids.unreadable("decoding them needs coatcheck[tiktoken]") from None
    with suppress(KeyError):
        return tiktoken.encoding_name_for_model(str(model))
    if fallback is None:
        raise tokenids.unreadable("tiktoken does not know the model")
    return fallback


async def decode_token_ids(
    context: RequestContext, body: JsonObject, key: str, fallback: str | None
) -> None:
    """Replace any ids in `body[key]`. `fallback` is the vocabulary of a model that is not known."""
    if not await context.compute(partial(tokenids.holds_ids, body.get(key)), effort=Effort.ENCODE):
        return
    find_vocabulary = partial(_vocabulary_of, body.get("model"), fallback)  # imports tiktoken
    name = await context.compute(find_vocabulary, 0, Effort.UNBOUNDED)
    decode = await _vocabularies.decoder(name)
    await context.compute(partial(tokenids.decode_in, body, key, decode), effort=Effort.PARSE)
