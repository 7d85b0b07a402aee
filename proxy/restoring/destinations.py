"""Where restored text goes. A destination decides what it gets for each token, and notes that."""

import re
from abc import ABC, abstractmethod
from typing import Literal
from urllib.parse import urlsplit

from proxy.masking.forms import partial, redacted
from proxy.restoring.context import ReplyContext
from proxy.restoring.decisions import Decision, DecisionLog
from proxy.restoring.link_syntax import holds_opening
from proxy.tokens.entry import Entry
from proxy.tokens.resolving import Match
from proxy.tokens.spellings import Speller, in_url

Link = list[str | Match]  # the text before its first token, then its tokens and the text between
# Why a token stays although the destination may have its type. These are the trail's codes.
Obstacle = Literal["link_not_allowed", "inside_word"]

_AROUND_HOST = re.compile(r"(?:\w+:)?//\0(?::\d+)?(?:/.*|[.,;)]*)")
_TRAILING_PUNCTUATION = ".,;:!?)]}'*_\\"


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
    """A person's screen, or one argument of a tool. The trail knows it by `name`."""

    def __init__(
        self, context: ReplyContext, log: DecisionLog, name: str, tool: str | None = None
    ) -> None:
        self.context = context
        self._log = log
        self._name = name
        self._tool = tool

    @abstractmethod
    def decide(self, entry: Entry) -> tuple[str, str | None]:
        """The form that this place gets, and an error code if that is a denial."""

    @abstractmethod
    def keeps_raw(self, type_name: str) -> bool:
        """Whether a value of this type may stay, if the reply holds it and not its token."""

    def raw_action(self, types: frozenset[str]) -> str:
        """The form of such a value that may not stay."""
        return "redact"

    def takes_in_links(self, types: frozenset[str]) -> bool:
        """Whether values of these types are restored inside any link."""
        return False

    def unresolved(self, match: Match) -> None:
        self._log.add(Decision("unresolved", self._name, match.label, tool=self._tool))

    def note(self, entry: Entry, action: str, code: str | None = None) -> None:
        kind: Literal["denial", "restore"] = "denial" if code else "restore"
        self._log.add(Decision(kind, self._name, entry.label, entry, self._tool, action, code))

    def fill(self, match: Match, entry: Entry, obstacle: Obstacle | None = None) -> str | None:
        """What takes the token's place. None leaves it as the model wrote it."""
        action, code = self.decide(entry)
        if action == "block":
            return None  # the whole call is withheld
        if obstacle == "link_not_allowed" or (obstacle and action == "full"):
            self.note(entry, "token", obstacle)
            self.unresolved(match._replace(how="stray"))
            return None
        if match.how != "strict":
            self._log.add(Decision("repair", self._name, entry.label, entry, self._tool, match.how))
        self.note(entry, action, code)
        return form_of(entry, action)

    def link_speller(self, link: Link) -> Speller | None:
        """How values are written into this link, or None if they may not be."""
        for spell in (str, in_url):
            url = _with_values(link, spell).rstrip(_TRAILING_PUNCTUATION)
            if self.context.client_text.holds_link(url):
                return spell
        is_one_link = not holds_opening(_with_values(link, in_url))
        if is_one_link and _is_own_host(link):
            return str
        host = _host(str(link[0])) if is_one_link else None
        is_listed_host = host is not None and self.context.policy.allows_link_host(host)
        entries = [part.entry for part in link if isinstance(part, Match) and part.entry]
        types = frozenset(name for entry in entries for name in entry.types)
        return in_url if is_listed_host or self.takes_in_links(types) else None


class Display(Destination):
    """Text that a person reads, which follows each type's `display`."""

    def __init__(self, context: ReplyContext, log: DecisionLog, tool: str | None = None) -> None:
        super().__init__(context, log, "display", tool)

    def decide(self, entry: Entry) -> tuple[str, str | None]:
        return self.context.policy.display_action(entry.types), None

    def keeps_raw(self, type_name: str) -> bool:
        policy, types = self.context.policy, frozenset((type_name,))
        is_redacted = policy.scan_replies == "redact" and policy.model_action(types) != "allow"
        return not is_redacted and policy.display_action(types) == "full"

    def raw_action(self, types: frozenset[str]) -> str:
        policy = self.context.policy
        shows_part = policy.scan_replies == "display" and policy.display_action(types) == "partial"
        return "partial" if shows_part else "redact"


def _with_values(link: Link, spell: Speller) -> str:
    parts = []
    for part in link:
        if isinstance(part, str):
            parts.append(part)
        else:
            parts.append(spell(part.entry.value) if part.entry else "\0")
    return "".join(parts)


def _is_own_host(link: Link) -> bool:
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
