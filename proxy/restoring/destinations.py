"""Decides, token by token, what a person or a tool gets, and notes each decision."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol
from urllib.parse import urlsplit

from proxy.masking.forms import partial, redacted
from proxy.policy.policy import Policy
from proxy.tokens.entry import Entry
from proxy.tokens.resolving import Match
from proxy.tokens.spellings import in_url as url_escaped

_AROUND_HOST = re.compile(r"\w+://\0(?::\d+)?(?:/.*|[.,;)]*)")
_TRAILING_PUNCTUATION = ".,;:!?)]}'*_\\"


class Decision(NamedTuple):
    kind: Literal["restore", "denial", "repair", "unresolved"]
    destination: str  # `display`, or `tool.argument`
    label: str = ""
    entry: Entry | None = None
    tool: str | None = None
    action: str | None = None
    code: str | None = None
    advice: str = ""  # what the client is told of a call that is withheld


class Context(Protocol):
    policy: Policy
    numbers: set[str]

    def was_sent(self, url: str) -> bool:
        """Whether the client's request holds this text byte for byte."""


def form_of(entry: Entry, action: str) -> str:
    match action:
        case "full":
            return entry.value
        case "partial":
            return partial(entry)
        case "token":
            return entry.token
        case _:
            return redacted(entry.type)


class Destination(ABC):
    """A destination of restored text."""

    def __init__(
        self, context: Context, note: Callable[[Decision], None], name: str, tool: str | None = None
    ) -> None:
        self._context = context
        self._note = note
        self._name = name
        self._tool = tool

    @abstractmethod
    def decide(self, entry: Entry) -> tuple[str, str | None]:
        """The form that this place gets, and an error code if that is a denial."""

    def unresolved(self, match: Match) -> None:
        self._note(Decision("unresolved", self._name, match.label, tool=self._tool))

    def takes_in_links(self, types: frozenset[str]) -> bool:
        """Whether values of these types are restored inside any link."""
        return False

    def note(self, entry: Entry, action: str, code: str | None = None) -> None:
        kind: Literal["denial", "restore"] = "denial" if code else "restore"
        self._note(Decision(kind, self._name, entry.label, entry, self._tool, action, code))

    def fill(self, match: Match) -> str | None:
        entry = match.entry
        if entry is None:
            self.unresolved(match)
            return None
        if match.how != "strict":
            self._note(Decision("repair", self._name, entry.label, entry, self._tool, match.how))
        action, code = self.decide(entry)
        self.note(entry, action, code)
        return form_of(entry, action)

    def fill_link(self, link: list[str | Match], *, whole: bool) -> list[str | None]:
        matches = [part for part in link if isinstance(part, Match)]
        spell = self._spelling(link) if whole else None
        if spell is not None:
            return [text and spell(text) for text in map(self.fill, matches)]
        for match in matches:
            if match.entry:
                self.decide(match.entry)  # a call that may not have the type at all is refused
                self.note(match.entry, "token", "link_not_allowed")
            self.unresolved(match._replace(how="stray") if match.entry else match)
        return [None] * len(matches)

    def _spelling(self, link: list[str | Match]) -> Callable[[str], str] | None:
        """How values are written into this link, or None if they may not be."""
        for spell in (str, url_escaped):
            url = "".join(
                part if isinstance(part, str) else spell(part.entry.value) if part.entry else "\0"
                for part in link
            )
            if self._context.was_sent(url.rstrip(_TRAILING_PUNCTUATION)):
                return spell
        if _is_own_host(link):
            return str
        host = _host(str(link[0]))
        entries = [part.entry for part in link if isinstance(part, Match) and part.entry]
        types = frozenset(name for entry in entries for name in entry.types)
        is_listed_host = bool(host and self._context.policy.allows_link_host(host))
        return url_escaped if is_listed_host or self.takes_in_links(types) else None


def _is_own_host(link: list[str | Match]) -> bool:
    """`http://<an IP address>/…`: the value goes nowhere but to itself."""
    lead, _, match, rest, *more = link
    is_ip = isinstance(match, Match) and match.entry is not None and match.entry.types == {"ip"}
    return is_ip and not more and _AROUND_HOST.fullmatch(f"{lead}\0{rest}") is not None


def _host(lead: str) -> str | None:
    """The host, only if it is complete before the first token and no browser reads it otherwise."""
    try:
        parts = urlsplit((lead if "//" in lead[:8] else f"//{lead}") + "\0")
    except ValueError:
        return None
    return None if any(mark in parts.netloc for mark in "\0\\@&%") else parts.hostname


class Display(Destination):
    def decide(self, entry: Entry) -> tuple[str, str | None]:
        return self._context.policy.display_action(entry.types), None
