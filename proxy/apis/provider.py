"""What Coatcheck must know of a provider: its routes, its URL, its keys and its error shape."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError

Headers = Mapping[str, str]


class Endpoint(NamedTuple):
    """A route whose request is a prompt."""

    name: str  # method and path, with `{name}` for a part that varies
    new_api: Callable[[], Api]


class ErrorReply(NamedTuple):
    """A refusal as a provider's own SDK expects one."""

    status: int
    body: JsonObject
    headers: Headers


class Provider(ABC):
    """One family of APIs, and the company that serves it by default."""

    name: ClassVar[str]  # its key in a team's `upstream` map
    default_url: ClassVar[str]
    # The variables that point its SDKs at the proxy, and what follows the proxy's URL in each.
    variables: ClassVar[tuple[tuple[str, str], ...]]
    endpoints: ClassVar[tuple[Endpoint, ...]] = ()
    model_lists: ClassVar[tuple[str, ...]] = ()  # the routes that describe its models
    # A pattern for each `{name}` in its routes that is not a plain id.
    path_parts: ClassVar[tuple[tuple[str, str], ...]] = ()

    key_headers: ClassVar[tuple[str, ...]] = ("authorization", "x-api-key", "api-key")
    key_parameter: ClassVar[str | None] = None  # stands in for the first of `key_headers`
    signs_requests: ClassVar[bool] = False  # with AWS's Signature Version 4

    # Besides those that relay/headers.py lets through for every provider:
    request_headers: ClassVar[frozenset[str]] = frozenset()
    reply_header_prefixes: ClassVar[tuple[str, ...]] = ()
    query_keys: ClassVar[frozenset[str]] = frozenset()

    def claims(self, path: str, headers: Headers) -> bool:
        """Whether a request is this provider's, though its route is shared or unknown."""
        return False

    def shares(self, route_name: str) -> bool:
        """Whether one of OpenAI's routes means the same here, for a request that it claims."""
        return True

    def credentials(self, headers: Headers) -> list[str]:
        """The keys in a request, which pick a team or tell its callers apart."""
        keys = (headers[name].strip() for name in self.key_headers if name in headers)
        return [key[7:].strip() if key[:7].lower() == "bearer " else key for key in keys]

    @abstractmethod
    def url_for(self, base_url: str | None, path: str) -> str:
        """Where the client's `path` goes. `base_url` is the upstream's, if one was given."""

    @abstractmethod
    def key_header(self, key: str, url: str, path: str) -> Headers:
        """How a key that Coatcheck holds is sent to `url`, where the client asked for `path`."""

    @abstractmethod
    def error_reply(self, refusal: RefusalError) -> ErrorReply: ...


def retry_advice(refusal: RefusalError) -> Headers:
    """OpenAI's and Anthropic's SDKs retry any 5xx unless this header forbids it."""
    return {"x-should-retry": "false"} if refusal.is_final else {}
