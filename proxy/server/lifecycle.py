"""The life of one API request: admission, its handler, and an honest ending whatever happens."""

import asyncio
import logging
import re
import secrets
import time
from contextlib import suppress

from proxy.apis import jsonio
from proxy.apis.base import Family
from proxy.apis.envelopes import error_body
from proxy.errors import RefusalError, StorageError
from proxy.relay import forwarding
from proxy.relay.bodies import overloaded
from proxy.relay.client import JSON, ClientConnection, ClientGoneError
from proxy.relay.context import RequestContext
from proxy.relay.recording import AuditRecorder
from proxy.relay.route import Handler
from proxy.runtime.logs import log
from proxy.server.routes import address_of
from proxy.server.runtime import Runtime, shutting_down

_CLIENT_GONE = 499  # the status that proxies commonly log for it
_WORDS_ONLY = re.compile(r"(?:/v\d)?(?:/[a-z_]{1,24}){0,3}(?=/|$)")


class RequestLifecycle:
    def __init__(self, runtime: Runtime, client: ClientConnection) -> None:
        self._runtime = runtime
        self._client = client
        self._id = client.own_headers["x-coatcheck-request-id"] = f"req_{secrets.token_hex(12)}"
        client.own_headers["x-coatcheck-masked"] = ""
        self._address = address_of(client.method, client.path)
        route = self._address.route
        speaks_anthropic = "anthropic-version" in client.headers
        self._family: Family = (
            "anthropic" if speaks_anthropic else route.family if route else "openai"
        )
        self._team = ""
        self._context: RequestContext | None = None
        self._task = asyncio.current_task()
        self._aborted: RefusalError | ClientGoneError | None = None

    def abort(self, reason: RefusalError | ClientGoneError) -> None:
        """Stop the handler wherever it is waiting, which also ends the call to the provider."""
        if self._task and not self._aborted and self in self._runtime.open:
            self._aborted = reason
            self._task.cancel()

    async def serve(self) -> None:
        started = time.perf_counter()
        refusal = await self._attempt()
        if refusal:
            await self._refuse(refusal)
        route, status = self._address.route, self._client.status or _CLIENT_GONE
        name, code = route.name if route else "other", refusal.code if refusal else None
        self._runtime.metrics.requests(self._team, name, status).inc()
        took = round((time.perf_counter() - started) * 1000, 1)
        fields = {"team": self._team, "route": name, "status": status, "code": code, "ms": took}
        log(logging.INFO, "request", error=None, request_id=self._id, **fields)

    async def _attempt(self) -> RefusalError | None:
        runtime, client = self._runtime, self._client
        client.bodies = runtime.bodies
        client.on_hang_up = lambda: self.abort(ClientGoneError())
        timer = asyncio.get_running_loop().call_later(runtime.limits.total_timeout, self._time_out)
        runtime.open.add(self)
        runtime.metrics.open_requests.inc()
        try:
            await self._handle()
        except RefusalError as refusal:
            return _without_frames(refusal)
        except StorageError as error:
            return self._storage_failed(error)
        except ClientGoneError:
            pass
        except asyncio.CancelledError:
            if self._task is None or self._aborted is None:
                raise
            self._task.uncancel()
            return self._aborted if isinstance(self._aborted, RefusalError) else None
        except MemoryError as error:
            log(logging.ERROR, "out of memory", error=error, request_id=self._id)
            return overloaded("run out of memory")
        except Exception as error:
            log(logging.ERROR, "request failed", error=error, request_id=self._id)
            return RefusalError("internal_error", f"Coatcheck failed; see {self._id} in its log.")
        finally:
            runtime.open.discard(self)
            runtime.bodies.release(client)
            runtime.metrics.open_requests.dec()
            timer.cancel()
            client.stop_watching()
            del client.on_hang_up
        return None

    def _time_out(self) -> None:
        seconds = self._runtime.limits.total_timeout
        problem = f"The request took over {seconds:g} s (limits.total_timeout)."
        self.abort(RefusalError("upstream_timeout", problem))

    async def _handle(self) -> None:
        runtime, client, address = self._runtime, self._client, self._address
        if runtime.draining:
            raise shutting_down()
        if len(runtime.open) > runtime.limits.open_requests:
            raise overloaded("too many requests open (limits.open_requests)")
        if client.headers.get("upgrade", "").lower() == "websocket":
            raise RefusalError("upgrade_refused", "WebSockets are not scanned; use plain HTTP.")
        caller = runtime.callers.identify(address.team, client.headers)
        self._team = caller.team.name
        runtime.rates.admit(self._team)
        policy = runtime.policies.get(self._team)
        if policy.observing:
            client.own_headers["x-coatcheck-mode"] = "observe"
        recorder = AuditRecorder(runtime, caller, policy, self._id, self._route_name())
        context = self._context = RequestContext(
            runtime, client, caller, policy, recorder, self._family, address.target, address.params
        )
        if types := client.headers.get("x-coatcheck-types"):
            context.add_types(types)
        await self._handler(context)(context)

    def _route_name(self) -> str:
        """An unknown path is the client's own text, so only its leading plain words are kept."""
        if self._address.route:
            return self._address.route.name
        words = _WORDS_ONLY.match(self._address.path)
        kept = words[0] if words else ""
        rest = self._address.path[len(kept) :]
        return f"{self._client.method} {kept + (rest and '/…') or '/'}"

    def _handler(self, context: RequestContext) -> Handler:
        address, policy = self._address, context.policy
        is_native = address.path.startswith("/coatcheck/")
        if not is_native and policy.passes_route(self._client.method, address.path):
            return forwarding.unread
        if address.route:
            return address.route.handler
        hint = "" if "/v1/" in address.path else " Does the base URL end in /v1?"
        refusal = RefusalError(
            "unknown_route",
            f"Coatcheck cannot scan {self._route_name()}, so it was not sent.{hint} To forward it "
            f"unread, list it under `pass_routes` in policy {policy.name}.",
        )
        if policy.observing and not is_native and not hint:
            return lambda context: forwarding.unread(context, refusal)
        raise refusal

    def _storage_failed(self, error: StorageError) -> RefusalError:
        log(logging.ERROR, "storage unavailable", request_id=self._id, problem=str(error))
        problem = "The vault or the audit trail cannot be reached, so nothing was sent or restored."
        return RefusalError("storage_unavailable", problem, retry_after=1)

    async def _refuse(self, refusal: RefusalError) -> None:
        client, context = self._client, self._context
        self._runtime.metrics.errors(self._team, refusal.code).inc()
        if context and not context.recorder.recorded and refusal.code != "storage_unavailable":
            with suppress(StorageError):  # nothing has left, so the first cause is the one to tell
                await context.recorder.refused(refusal)
        if client.status is None:
            if self._runtime.draining:
                client.own_headers["connection"] = "close"
            if refusal.retry_after:
                client.own_headers["retry-after"] = str(refusal.retry_after)
            await client.respond(
                refusal.status, JSON, jsonio.dumps(error_body(refusal, self._family))
            )
        elif context and context.fail_stream and not client.ended:
            await client.end(context.fail_stream(refusal))
        # Any other response is left unfinished, and the server then breaks its connection.


def _without_frames(refusal: RefusalError) -> RefusalError:
    """Its traceback would keep the request's body in memory until a collection finds the cycle."""
    refusal.__context__ = refusal.__cause__ = None
    return refusal.with_traceback(None)
