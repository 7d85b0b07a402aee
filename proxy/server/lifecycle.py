"""The life of one API request: admission, its handler, and an honest ending whatever happens."""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from proxy.apis import jsonio
from proxy.apis.provider import Provider
from proxy.apis.providers import OPENAI, claiming
from proxy.config.caller import Caller
from proxy.config.loading import IMPLIED_FAMILIES
from proxy.errors import RefusalError, StorageError
from proxy.policy.policy import Policy
from proxy.relay import passing
from proxy.relay.bodies import overloaded
from proxy.relay.client import JSON, ClientConnection, ClientGoneError
from proxy.relay.context import RequestContext
from proxy.relay.headers import with_key_from_query
from proxy.relay.recording import AuditRecorder
from proxy.relay.route import Handler
from proxy.relay.targets import Target
from proxy.runtime.logs import log
from proxy.server.open_requests import OpenRequest
from proxy.server.own_headers import apply_own_headers
from proxy.server.route_names import unknown_route_name
from proxy.server.routes import address_of
from proxy.server.runtime import Runtime, shutting_down

_CLIENT_GONE = 499  # the status that proxies commonly log for it


class RequestLifecycle:
    """Lets one request in, hands it to its route, and turns any failure into a refusal."""

    def __init__(self, runtime: Runtime, client: ClientConnection) -> None:
        self._runtime = runtime
        self._client = client
        self._id = f"req_{secrets.token_hex(12)}"
        client.own_headers |= {"x-coatcheck-request-id": self._id, "x-coatcheck-masked": ""}
        self._address = address_of(client.method, client.path)
        self._provider = self._provider_spoken()
        route = self._address.route
        if route and route.provider is OPENAI and not self._provider.shares(route.name):
            self._address = self._address._replace(route=None)
        self._team = ""  # once it is known
        self._recorder: AuditRecorder | None = None  # likewise
        self._has_room = False  # among `limits.open_requests`

    def _provider_spoken(self) -> Provider:
        """Providers share some of OpenAI's routes, such as the list of models."""
        route = self._address.route
        if route and route.provider is not OPENAI:
            return route.provider
        return claiming(self._address.path, self._client.headers)

    async def serve(self) -> None:
        started = time.perf_counter()
        refusal = await self._run_handler()
        if refusal:
            await self._refuse(refusal)
        self._log(refusal, time.perf_counter() - started)

    async def _run_handler(self) -> RefusalError | None:
        """Returns what the client must be told, if the handler did not finish."""
        request = OpenRequest()
        try:
            with self._counted_as_open(request):
                context = self._admit()
                await self._handler_for(context)(context)
        except RefusalError as refusal:
            return _without_frames(refusal)
        except StorageError as error:
            return self._storage_failed(error)
        except ClientGoneError:
            return None
        except asyncio.CancelledError:
            if request.abort_reason is None:
                raise
            return request.abort_reason if isinstance(request.abort_reason, RefusalError) else None
        except MemoryError as error:
            log(logging.ERROR, "out of memory", error=error, request_id=self._id)
            return overloaded("run out of memory")
        except Exception as error:
            log(logging.ERROR, "request failed", error=error, request_id=self._id)
            return RefusalError("internal_error", f"Coatcheck failed; see {self._id} in its log.")
        return None

    @contextmanager
    def _counted_as_open(self, request: OpenRequest) -> Iterator[None]:
        """Meanwhile a hang-up, the time limit and a shutdown can each abort the request."""
        runtime, seconds = self._runtime, self._runtime.limits.total_timeout
        self._client.hung_up.add_done_callback(lambda _: request.abort(ClientGoneError()))
        timer = asyncio.get_running_loop().call_later(seconds, _time_out, request, seconds)
        runtime.open.add(request)
        runtime.metrics.open_requests.inc()
        try:
            yield
        finally:
            request.close()
            runtime.open.discard(request)
            runtime.metrics.open_requests.dec()
            if self._has_room:
                runtime.request_room.add(self._team, -1)
            timer.cancel()
            self._client.release()

    def _admit(self) -> RequestContext:
        """Check the limits and the key, and take the team's policy as it stands now."""
        runtime, client, address = self._runtime, self._client, self._address
        if runtime.draining:
            raise shutting_down()
        if client.headers.get("upgrade", "").lower() == "websocket":
            raise RefusalError("upgrade_refused", "WebSockets are not scanned; use plain HTTP.")
        client.query = with_key_from_query(client.headers, client.query, self._provider)
        caller = runtime.callers.identify(address.team, client.headers, self._provider)
        self._team = client.team = caller.team.name
        self._take_room()
        runtime.rates.admit(self._team)
        policy = runtime.policies.get(self._team)
        if self._is_passed_to_a_gateway(caller, policy):
            self._provider = OPENAI
        self._recorder = self._new_recorder(caller, policy)
        target = Target(self._provider, address.target, address.params, address.route is not None)
        context = RequestContext(runtime, client, caller, policy, self._recorder, target)
        apply_own_headers(context)
        return context

    def _is_passed_to_a_gateway(self, caller: Caller, policy: Policy) -> bool:
        """A passed route of a family that the team's map omits goes to its `openai` upstream."""
        is_omitted = self._provider.name not in (*caller.team.upstreams, *IMPLIED_FAMILIES)
        return is_omitted and policy.passes_route(self._client.method, self._address.path)

    def _take_room(self) -> None:
        if not self._runtime.request_room.has_room(self._team, 1):
            raise overloaded("too many requests open (limits.open_requests)")
        self._runtime.request_room.add(self._team, 1)
        self._has_room = True

    def _handler_for(self, context: RequestContext) -> Handler:
        """The one place where a request takes the way of enforcing or that of observing."""
        address, policy, observing = self._address, context.policy, context.policy.observing
        if observing:
            self._client.own_headers["x-coatcheck-mode"] = "observe"
        is_for_provider = not address.path.startswith("/coatcheck/")
        if is_for_provider and policy.passes_route(self._client.method, address.path):
            return passing.unread
        if address.route:
            return address.route.observe if observing else address.route.enforce
        lacks_version = self._provider.name in IMPLIED_FAMILIES and "/v1/" not in address.path
        hint = " Does the base URL end in /v1?" if lacks_version else ""
        refusal = RefusalError(
            "unknown_route",
            f"Coatcheck cannot scan {self._route_name(policy)}, so it was not sent.{hint} "
            f"To forward it unread, list it under `pass_routes` in policy {policy.name}.",
        )
        if observing and is_for_provider and not hint:
            return partial(passing.unread, would_refuse=refusal)
        raise refusal

    def _new_recorder(self, caller: Caller, policy: Policy) -> AuditRecorder:
        """With what the path and headers say. The body tells it the rest."""
        address = self._address
        recorder = AuditRecorder(self._runtime, caller, policy, self._id, self._route_name(policy))
        if not address.path.startswith("/coatcheck/"):
            recorder.upstream = caller.team.upstreams.get(self._provider.name)
        recorder.model = address.params.get("model")
        length = self._client.headers.get("content-length", "")
        recorder.size = int(length) if length.isdecimal() and len(length) < 16 else 0
        return recorder

    def _route_name(self, policy: Policy) -> str:
        if self._address.route:
            return self._address.route.name
        return unknown_route_name(self._client.method, self._address.path, policy)

    def _known_route(self) -> str:
        return self._address.route.name if self._address.route else "other"

    def _storage_failed(self, error: StorageError) -> RefusalError:
        log(logging.ERROR, "storage unavailable", request_id=self._id, problem=str(error))
        problem = "The vault or the audit trail cannot be reached, so nothing was sent or restored."
        return RefusalError("storage_unavailable", problem, retry_after=1)

    async def _refuse(self, refusal: RefusalError) -> None:
        client, recorder = self._client, self._recorder
        self._runtime.metrics.errors(self._team, refusal.code).inc()
        if recorder and not recorder.recorded and refusal.code != "storage_unavailable":
            with suppress(StorageError):  # nothing has left, so the first cause is the one to tell
                await recorder.stopped(refusal)
        if not (recorder and recorder.recorded):
            turned_away = self._runtime.state.trail.turned_away
            turned_away.add(self._id, self._team, self._known_route(), refusal)
        if client.status is None:
            await self._respond_with(refusal)
        elif client.error_event and not client.ended:
            await client.end(client.error_event(refusal))
        # Any other response is left unfinished, and the server then breaks its connection.

    async def _respond_with(self, refusal: RefusalError) -> None:
        client = self._client
        if self._runtime.draining:
            client.own_headers["connection"] = "close"
        if refusal.retry_after:
            client.own_headers["retry-after"] = str(refusal.retry_after)
        status, body, headers = self._provider.error_reply(refusal)
        client.own_headers |= headers
        await client.respond(status, JSON, jsonio.dumps(body))

    def _log(self, refusal: RefusalError | None, seconds: float) -> None:
        route = self._known_route()
        status = self._client.status or _CLIENT_GONE
        code = refusal.code if refusal else None
        if self._client.was_dropped:
            status, code = _CLIENT_GONE, "client_too_slow"
            self._runtime.metrics.errors(self._team, code).inc()
        self._runtime.metrics.requests(self._team, route, status).inc()
        log(
            logging.INFO,
            "request",
            request_id=self._id,
            team=self._team,
            route=route,
            status=status,
            code=code,
            ms=round(seconds * 1000, 1),
        )


def _time_out(request: OpenRequest, seconds: float) -> None:
    problem = f"The request took over {seconds:g} s (limits.total_timeout)."
    request.abort(RefusalError("upstream_timeout", problem))


def _without_frames(refusal: RefusalError) -> RefusalError:
    """Its traceback would keep the request's body in memory until a collection finds the cycle."""
    refusal.__context__ = refusal.__cause__ = None
    return refusal.with_traceback(None)
