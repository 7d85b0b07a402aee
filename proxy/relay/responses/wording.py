"""What a chain remembers of the client's own text, so that a later restore agrees with the first.

Restoring asks whether the client wrote a token's look-alike, such as a product `p_001`, and whether
it sent a link. Look-alikes are taken from outside the values, and links are kept as digests.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from proxy.apis.prompt import Slot
from proxy.formats.embedded import unescape
from proxy.masking.plan import MaskResult
from proxy.masking.spans import Edit, spliced
from proxy.policy.policy import Policy
from proxy.restoring.context import ClientText
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.chain_state import ChainState
from proxy.tokens.syntax import ID_PREFIXES, SHORT_WORD, shout

Digest = Callable[[str], str]

_MOST = 1000  # of each, since every stored item has a copy
_SIGN = re.compile(r"_\d|\{\{")
_LOOK_ALIKE = re.compile(
    rf"(?:\{{\{{)?(?:(?:{'|'.join(ID_PREFIXES)}|custom:\w{{1,32}}):)?"
    rf"(?:{'|'.join(ID_PREFIXES.values())})_(?:[0-9a-f]{{10}}(?=:)|\d{{3,4}})"
    r"(?::[0-9a-f]{1,12})?(?:\}\})?",
    re.IGNORECASE | re.ASCII,
)
_LINK = re.compile(r"(?:https?:|www\.)(?:[^\s<>\"`|\\]|\\/|\\u[0-9a-fA-F]{4})++")
_AFTER_LINK = ".,;:!?)]}'*_"


def remember(
    state: ChainState, slots: Sequence[Slot], masked: MaskResult, policy: Policy, digest: Digest
) -> ChainState:
    """The state, with this request's wording added. `slots` are those that were masked."""
    look_alikes, links = dict.fromkeys(state.look_alikes), dict.fromkeys(state.links)
    stems = _short_stems(masked) if policy.token_style.guessable else ()
    for slot, text in zip(slots, masked.texts, strict=True):
        links |= dict.fromkeys(map(digest, _links_with_values(text, slot.edits)))
        if _SIGN.search(text):
            visible = spliced(text, [(start, end, " ") for start, end, _ in slot.edits])
            found = _look_alikes(visible, stems)
            look_alikes |= dict.fromkeys(word for word in found if word not in masked.shown)
    return replace(
        state,
        look_alikes=list(look_alikes)[:_MOST],
        links=list(links)[-_MOST:],
        doubtful=state.doubtful or len(look_alikes) > _MOST,
    )


def _short_stems(masked: MaskResult) -> set[str]:
    return {*map(shout, ID_PREFIXES), *(token.rpartition("_")[0] for token in masked.shown)}


def _look_alikes(text: str, stems: Collection[str]) -> Iterator[str]:
    yield from _LOOK_ALIKE.findall(text)
    if stems:
        yield from (w for w in SHORT_WORD.findall(text) if w.rpartition("_")[0].upper() in stems)


def _links_with_values(text: str, edits: Sequence[Edit]) -> Iterator[str]:
    for link in _LINK.finditer(text) if edits else ():
        at = bisect_left(edits, link.start(), key=lambda edit: edit[0])
        if at < len(edits) and edits[at][0] < link.end():
            yield unescape(link[0]).rstrip(_AFTER_LINK)


def chain_restorer(
    masked: MaskResult, policy: Policy, state: ChainState, digest: Digest
) -> ReplyRestorer:
    return ReplyRestorer(masked, policy, _ChainText(masked, state, digest))


class _ChainText(ClientText):
    """The client's text of this request, and what is remembered of its earlier ones."""

    def __init__(self, masked: MaskResult, state: ChainState, digest: Digest) -> None:
        super().__init__([*masked.texts, *state.look_alikes], masked.shown)
        self._links = frozenset(state.links)
        self._digest = digest

    def holds_link(self, url: str) -> bool:
        return self._digest(url) in self._links or super().holds_link(url)
