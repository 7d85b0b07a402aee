"""What the model gets: spreads a request's findings, numbers them, and writes the tokens in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from proxy.apis.base import Api
from proxy.apis.prompt import Form, Slot
from proxy.apis.schemas import widen
from proxy.errors import RefusalError
from proxy.masking.forms import redacted
from proxy.masking.found import FoundValue, is_hidden, merged, model_action
from proxy.masking.hints import legends
from proxy.masking.note import note_for
from proxy.masking.scan import PromptScan, ScannedText
from proxy.masking.spans import Edit, Span, spliced
from proxy.masking.spreading import Known, hits, index_of
from proxy.masking.token_map import TokenMap
from proxy.policy.policy import Policy
from proxy.tokens import syntax
from proxy.tokens.entry import Entry
from proxy.tokens.minting import IdStyle, Minter, Signer

_WORD_EDGE = re.compile(r"\w|\\_", re.ASCII)
_MOST_DENIALS = 1000  # audit records for one blocked request


@dataclass(slots=True, repr=False)
class MaskResult:
    """What is left of a request for restoring its reply, and for the audit trail."""

    shown: dict[str, Entry] = field(default_factory=dict)  # by token
    session: Mapping[str, Entry] = field(default_factory=dict)  # resolve by exact token only
    texts: list[str] = field(default_factory=list)
    pseudonyms: dict[str, str] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)  # distinct values hidden, by type
    unnamed: list[tuple[str, str]] = field(default_factory=list)  # type and value, if redacted
    numbers: set[str] = field(default_factory=set)  # values that came only as JSON numbers
    changed_history: bool = False  # a later finding was hidden in an earlier message
    json_output: bool = False
    forced_tool: str | None = None
    note: str | None = None
    attachments: list[tuple[str, int]] = field(default_factory=list)  # each one's kind and bytes
    unread: Counter[str] = field(default_factory=Counter)  # those that leave unread, by kind


class Numbering(NamedTuple):
    """How a scope makes tokens for the values that are new to it."""

    signer: Signer
    style: IdStyle
    reserved: Iterable[str] = ()  # short tokens that the client's earlier text already uses
    keeps_redacted: bool = False  # a redacted value gets an entry too, so that it stays hidden


def plan_masking(scan: PromptScan, known: TokenMap, numbering: Numbering) -> "MaskPlan":
    """Decide what stands in for each value. `known` holds the scope's earlier entries."""
    return MaskPlan(scan, known, numbering)


class MaskPlan:
    """Every place to mask, and its token. A scope stores `new_entries` before `apply` is called."""

    def __init__(self, survey: PromptScan, memory: TokenMap, numbering: Numbering) -> None:
        self._signer = numbering.signer
        self._survey = survey
        self._policy = survey.policy
        self._memory = memory
        self._changed_history = False
        self._types: dict[str, frozenset[str]] = {}  # by value, over the whole request
        self._numbered: list[list[FoundValue]] = []  # by page, in the order that they get ids
        self.mentions: list[list[FoundValue]] = []  # by page, in the order of the text
        self._spread()
        self._actions = {t: model_action(self._policy, t) for t in set(self._types.values())}
        minter = Minter(numbering.signer, numbering.style, memory.counters, memory.labels)
        for token in numbering.reserved:
            minter.reserve(token)
        self.new_entries = self._mint(minter, redacted_too=numbering.keeps_redacted)
        self.counters = minter.counters

    def _spread(self) -> None:
        """A value gets its id at the page where it first could be known, so ids never shift."""
        pages = self._survey.pages
        known = _known_values(pages)
        indexes = self._memory.indexes() + ([index_of(known.values())] if known else [])
        late: dict[int, list[FoundValue]] = defaultdict(list)
        for number, page in enumerate(pages):
            spread = hits(page, number, indexes)
            early = final = page.found
            if spread and (spread := [h for h in spread if is_hidden(self._policy, h.mention)]):
                early = final = self._with(page, [hit.mention for hit in spread])
                if (latest := max(hit.page for hit in spread)) > number:
                    early = self._with(page, [hit.mention for hit in spread if hit.page <= number])
                    late[latest] += final
                    self._changed_history |= final != early and page.slot.message is not None
                direct = {mention.span.start for mention in page.found}
                early = sorted(early, key=lambda mention: mention.span.start not in direct)
            self._numbered.append(early + late.pop(number) if number in late else early)
            self.mentions.append(final)
        for _, value, types in chain.from_iterable(self._numbered):
            if value not in self._types:
                for earlier in (known.get(value), self._memory.by_value.get(value)):
                    if earlier and earlier.types != types:
                        types |= earlier.types
                self._types[value] = types
            elif types != self._types[value]:
                self._types[value] |= types

    @staticmethod
    def _with(page: ScannedText, more: list[FoundValue]) -> list[FoundValue]:
        return list(merged((*page.found, *more), page.text))

    def _action(self, value: str) -> str:
        return self._actions[self._types[value]]

    def refusal(self) -> RefusalError | None:
        """Why the request may not be sent at all, if it holds a type set to `block`."""
        if "block" not in self._actions.values():
            return None
        present = frozenset[str]().union(*self._actions)
        names = sorted(n for n in present if self._policy.model_action(frozenset((n,))) == "block")
        where = self._policy.where("types", names[0], "model") or self._policy.name
        refusal = RefusalError(
            "blocked_by_policy",
            f"The request holds a value of type {', '.join(names)}, which the policy blocks. "
            f"To send a token instead, set `types.{names[0]}.model: token` ({where}).",
        )
        pairs = ((n, value) for value, types in self._types.items() for n in names if n in types)
        refusal.blocked = list(islice(pairs, _MOST_DENIALS))
        return refusal

    def _mint(self, minter: Minter, *, redacted_too: bool) -> list[Entry]:
        """The entries that the scope lacks, or has with fewer types."""
        minted: dict[str, Entry] = {}
        self._reserve_throughout(minter)
        for page, mentions in zip(self._survey.pages, self._numbered, strict=True):
            self._reserve(minter, page)
            for span, value, _ in mentions:
                if value in minted or not (redacted_too or self._action(value) == "token"):
                    continue
                types = self._types[value]
                if (stored := self._memory.by_value.get(value)) is None:
                    minted[value] = minter.mint(value, span.type, types, span.field)
                elif stored.types != types:
                    minted[value] = replace(stored, types=types)
        return list(minted.values())

    def _reserve_throughout(self, minter: Minter) -> None:
        """What the model wrote unsigned counts only from its place on: it may be a slip."""
        pages = [page for page in self._survey.pages if not page.slot.by_model]
        for token in self._survey.signed_tokens:
            minter.pin(token.type, token.id, token.cap)
        if tokens := [token for page in pages for token in page.tokens]:
            caps = {minter.cap(m.span.type, m.value) for page in self._numbered for m in page}
            for token in tokens:
                if token.cap in caps:
                    minter.pin(token.type, token.id, token.cap)
        if self._policy.tokens.style == "short":
            for page in pages:
                self._reserve(minter, page)

    def _reserve(self, minter: Minter, page: ScannedText) -> None:
        for token in page.tokens:
            minter.pin(token.type, token.id, token.cap)
        if self._policy.tokens.style == "short" and "_" in page.text:
            for word in syntax.SHORT_WORD.findall(page.text):
                minter.reserve(word.upper())

    def apply(self, api: Api | None = None, carried: Iterable[Entry] = ()) -> MaskResult:
        """Write the tokens into the request's body. `api` then adds what the model is told.

        `carried` are the scope's entries that the request shows by their tokens.
        """
        prompt = self._survey.prompt
        entries = {entry.value: entry for entry in self.new_entries}
        masked = MaskResult(
            session=self._memory.by_token,
            texts=[page.text for page in self._survey.pages],
            changed_history=self._changed_history,
            json_output=prompt.json_output,
            forced_tool=prompt.forced_tool,
            attachments=[(media.kind, media.size) for media in prompt.media],
            unread=Counter(media.kind for media in prompt.media),
        )
        stand_ins: dict[str, str] = {}
        changes = []
        bare, quoted = set[str](), set[str]()
        for page, mentions in zip(self._survey.pages, self.mentions, strict=True):
            for mention in mentions:
                (bare if mention.span.bare else quoted).add(mention.value)
                if mention.value not in stand_ins:
                    stand_ins[mention.value] = self._stand_in(mention, entries, masked)
            text = page.text
            if mentions:
                page.slot.edits = edits_for(text, mentions, stand_ins)
                text = spliced(text, page.slot.edits)
            text = _fitted(page.slot, text, self._signer, masked)
            if text != page.slot.text:
                changes.append((page.slot, text))
        prompt.write(changes)
        masked.numbers = {value for value in bare - quoted if value.isdigit()}
        for entry in carried:
            masked.shown.setdefault(entry.token, entry)
        if api:
            self._explain(api, masked, stand_ins)
        return masked

    def _stand_in(self, mention: FoundValue, entries: dict[str, Entry], masked: MaskResult) -> str:
        value, type_name = mention.value, mention.span.type
        if self._action(value) != "token":
            masked.counts[type_name] += 1
            masked.unnamed.append((type_name, value))
            return redacted(type_name)
        entry = entries.get(value) or self._memory.by_value[value]
        masked.counts[entry.type] += 1
        masked.shown[entry.token] = entry
        return entry.token

    def _explain(self, api: Api, masked: MaskResult, stand_ins: dict[str, str]) -> None:
        prompt, settings = self._survey.prompt, self._policy.tokens
        short = settings.style == "short"
        # An agent's prefix must not change when its first value turns up.
        expects_tokens = bool(masked.shown or prompt.agentic or any(self._survey.held_tokens()))
        if expects_tokens:
            for holder, key in prompt.schemas:
                widen(holder[key], syntax.SHORT_PATTERN if short else syntax.CAPABILITY_PATTERN)
        if settings.hints:
            pages = zip(self._survey.pages, self.mentions, strict=True)
            api.add_legends(prompt.body, legends(pages, stand_ins, settings.hints))
        masked.note = note_for(settings.note, short=short, expects_tokens=expects_tokens)
        if masked.note:
            api.add_note(prompt.body, masked.note)


def _known_values(pages: list[ScannedText]) -> dict[str, Known]:
    known: dict[str, Known] = {}
    for number, page in enumerate(pages):
        for span, value, types in page.found + page.sources:
            if (first := known.get(value)) is None:
                known[value] = Known(value, span.type, types, number)
            elif not types <= first.types:
                known[value] = first._replace(types=first.types | types)
    return known


def mask_alone(
    survey: PromptScan, signer: Signer, api: Api | None = None
) -> tuple[MaskPlan, MaskResult]:
    """Mask a request by itself, with nothing recalled and nothing stored."""
    plan = plan_masking(survey, TokenMap(), Numbering(signer, id_style(survey.policy)))
    return plan, plan.apply(api)


def id_style(policy: Policy) -> IdStyle:
    return "short" if policy.tokens.style == "short" else "counter"


def edits_for(text: str, mentions: list[FoundValue], stand_ins: dict[str, str]) -> list[Edit]:
    edits = []
    end = -1
    for span, value, _ in mentions:
        stand_in = stand_ins[value]
        if stand_in[-1].isdigit() and (span.start == end or _touches_a_word(text, span)):
            stand_in = f"{{{{{stand_in}}}}}"  # a short token resolves only as a whole word
        edits.append(span.edit(stand_in))
        end = span.end
    return edits


def _touches_a_word(text: str, span: Span) -> bool:
    before, after = text[max(0, span.start - 2) : span.start], text[span.end : span.end + 2]
    after_escape = span.depth > 0 and before in ("\\n", "\\r", "\\t")
    touching = _WORD_EDGE.match(after) or (_WORD_EDGE.match(before[-1:]) and not after_escape)
    return bool(touching) or (before, after) == ("{{", "}}")


def _fitted(slot: Slot, text: str, signer: Signer, masked: MaskResult) -> str:
    overflows = slot.limit is not None and len(slot.text) <= slot.limit < len(text)
    if slot.form is not Form.IDENTIFIER and not overflows:
        return text
    pseudonym = signer.pseudonym(slot.text)
    masked.pseudonyms[pseudonym] = slot.text
    return pseudonym
