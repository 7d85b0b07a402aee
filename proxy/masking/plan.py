"""What the model gets: gives each value of a scanned prompt its token, and writes them in.

Planning changes nothing. A scope stores the plan's `new_entries` first, and only then does `apply`
rewrite the request. If another worker stored entries in the meantime, the plan is made again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from proxy.apis.base import Api
from proxy.apis.prompt import Form, Slot
from proxy.apis.schemas import widen_all
from proxy.errors import RefusalError
from proxy.masking.edits import EditedText, edits_for
from proxy.masking.forms import redacted
from proxy.masking.found import FoundValue, model_action
from proxy.masking.hints import legends
from proxy.masking.misreadings import settle_misreadings
from proxy.masking.note import note_for, user_turn_for_note
from proxy.masking.placing import Placement
from proxy.masking.scan import PromptScan, ScannedText
from proxy.masking.spans import spliced
from proxy.masking.token_map import TokenMap
from proxy.masking.word_edges import Neighbourhood
from proxy.pacing import paced
from proxy.tokens.entry import Entry
from proxy.tokens.ids import Ids
from proxy.tokens.minting import Minter, Signer
from proxy.tokens.styles import TokenStyle

_IDENTIFIER = Form.IDENTIFIER  # becomes a keyed hash even if it holds no value
_MOST_DENIALS = 1000  # audit records for one blocked request


@dataclass(slots=True, repr=False)
class MaskResult:
    """What is left of a request for restoring its reply, and for the audit trail."""

    shown: dict[str, Entry] = field(default_factory=dict)  # by token
    session: Mapping[str, Entry] = field(default_factory=dict)  # resolve by exact token only
    texts: list[str] = field(default_factory=list)  # as the client sent them
    pseudonyms: dict[str, str] = field(default_factory=dict)  # the identifiers behind them
    counts: Counter[str] = field(default_factory=Counter)  # distinct values hidden, by type
    unnamed: list[tuple[str, str]] = field(default_factory=list)  # type and value, if redacted
    edited: list[EditedText] = field(default_factory=list)
    inside_words: Set[Neighbourhood] = frozenset()  # where the request has a value inside a word
    changed_history: bool = False  # a later finding was hidden in an earlier message
    json_output: bool = False
    forced_tool: str | None = None
    note: str | None = None
    attachments: list[tuple[str, int]] = field(default_factory=list)  # each one's kind and bytes
    unread: Counter[str] = field(default_factory=Counter)  # those that leave unread, by kind


class Numbering(NamedTuple):
    """How a scope makes tokens for the values that are new to it."""

    signer: Signer
    style: TokenStyle
    reserved: Iterable[str] = ()  # short tokens that the client's earlier text already uses
    keeps_redacted: bool = False  # a redacted value gets an entry too, so that it stays hidden


def plan_masking(scan: PromptScan, known: TokenMap, numbering: Numbering) -> "MaskPlan":
    """Decide what stands in for each value. `known` holds the scope's earlier entries."""
    return MaskPlan(scan, known, numbering)


def mask_alone(
    scan: PromptScan, signer: Signer, api: Api | None = None
) -> tuple["MaskPlan", MaskResult]:
    """Mask a request by itself, with nothing recalled and nothing stored."""
    plan = plan_masking(scan, TokenMap(), Numbering(signer, scan.policy.token_style))
    masked = plan.apply()
    if api:
        plan.tell_model(api, masked)
    return plan, masked


class MaskPlan:
    """Every place to mask, and its token."""

    def __init__(self, scan: PromptScan, known: TokenMap, numbering: Numbering) -> None:
        self._scan = scan
        self._policy = scan.policy
        self._known = known
        self._numbering = numbering
        self._maybe_misread = settle_misreadings(scan, known)  # secrets that only OCR has seen
        self._stand_in_for: dict[str, str] = {}
        self._placement = Placement(scan, known)
        self._types = self._placement.types
        self._actions = {
            types: model_action(self._policy, types) for types in set(self._types.values())
        }
        signer, conversation = numbering.signer, scan.conversation
        earlier = conversation.minted.get(signer, {}) if conversation else {}
        minter = Minter(signer, numbering.style, known.counters, known.labels, earlier)
        self.new_entries = self._mint(minter)
        if conversation:
            conversation.minted = {signer: minter.minted}
        self.counters = minter.ids.counters
        self.places = self._placement.in_text_order  # for each of the scan's texts

    def refusal(self) -> RefusalError | None:
        """Why the request may not be sent at all, if it holds a type set to `block`."""
        if "block" not in self._actions.values():
            return None
        policy = self._policy
        present = sorted(set(chain.from_iterable(self._actions)))
        blocked = [name for name in present if policy.model_action(frozenset((name,))) == "block"]
        settings = " and ".join(f"`types.{name}.model: token`" for name in blocked)
        where = policy.where("types", blocked[0], "model") or policy.name
        refusal = RefusalError(
            "blocked_by_policy",
            f"The request holds a value of type {', '.join(blocked)}, which the policy blocks. "
            f"To send a token instead, set {settings} ({where}).",
        )
        values = (
            (name, value)
            for value, types in self._types.items()
            for name in blocked
            if name in types
        )
        refusal.blocked = list(islice(values, _MOST_DENIALS))
        return refusal

    def apply(self, carried: Iterable[Entry] = ()) -> MaskResult:
        """Write the tokens into the request's body.

        `carried` are the scope's entries that the request shows by their tokens.
        """
        prompt = self._scan.prompt
        masked = MaskResult(
            session=self._known.by_token,
            texts=[scanned.text for scanned in self._scan.texts],
            inside_words=self._placement.inside_words,
            changed_history=self._placement.changed_history,
            json_output=prompt.json_output,
            forced_tool=prompt.forced_tool,
            attachments=[(media.kind, media.size) for media in prompt.media],
        )
        stand_ins = self._stand_in_for = self._stand_ins(masked)
        changes = []
        for scanned, places in paced(zip(self._scan.texts, self.places, strict=True)):
            slot = scanned.slot
            text = _masked_text(scanned, places, stand_ins, masked) if places else scanned.text
            if text != slot.text or slot.form is _IDENTIFIER:
                changes.append((slot, _fitted(slot, text, self._numbering.signer, masked)))
        prompt.write(changes)
        for entry in carried:
            masked.shown.setdefault(entry.token, entry)
        return masked

    def tell_model(self, api: Api, masked: MaskResult) -> None:
        """After `apply`: let the request's schemas take tokens, and tell the model of them."""
        prompt, settings, style = self._scan.prompt, self._policy.tokens, self._policy.token_style
        # An agent's prefix must not change when its first value turns up.
        expects_tokens = bool(masked.shown or prompt.agentic or any(self._scan.held_tokens()))
        if expects_tokens:
            widen_all(prompt.schemas, style.schema_pattern, api.most_unions)
        masked.note = note_for(settings.note, style, expects_tokens=expects_tokens)
        user_turn = user_turn_for_note(prompt, settings, self._slots_with_tokens())
        if masked.note and user_turn is not None:  # before a legend can shift that position
            api.add_user_note(prompt.body, masked.note, user_turn)
        if settings.hints:
            texts = zip(self._scan.texts, self.places, strict=True)
            for message, hints in legends(texts, self._stand_in_for, settings.hints).items():
                prompt.legends.setdefault(message, []).append(hints)
        if prompt.legends:
            by_message = {message: "\n".join(each) for message, each in prompt.legends.items()}
            api.add_legends(prompt.body, by_message)
        if masked.note and user_turn is None:
            api.add_note(prompt.body, masked.note)

    def _gets_token(self, value: str) -> bool:
        return self._actions[self._types[value]] == "token" and value not in self._maybe_misread

    def _mint(self, minter: Minter) -> list[Entry]:
        """The entries that the scope lacks, or has with fewer types."""
        minted: dict[str, Entry] = {}
        self._reserve_clients_ids(minter.ids)
        is_guessable = self._numbering.style.guessable
        texts = zip(self._scan.texts, self._placement.in_id_order, strict=True)
        for scanned, places in paced(texts):
            # A token that the model wrote may be a slip, so it counts only from its own place on.
            for token in scanned.tokens:
                minter.ids.pin(token.type, token.id, token.cap)
            if is_guessable:
                self._reserve_look_alikes(minter.ids, scanned)
            if places:
                self._mint_for(places, minter, minted)
        return list(minted.values())

    def _mint_for(self, places: list[FoundValue], minter: Minter, minted: dict[str, Entry]) -> None:
        for span, value, _ in paced(places):
            needs_entry = self._numbering.keeps_redacted or self._gets_token(value)
            if value in minted or value in self._maybe_misread or not needs_entry:
                continue
            types, stored = self._types[value], self._known.by_value.get(value)
            if stored is None:
                minted[value] = minter.mint(value, span.type, types, span.field)
            elif stored.types != types:
                minted[value] = replace(stored, types=types)

    def _reserve_clients_ids(self, ids: Ids) -> None:
        """Tokens in signed reasoning keep their ids, as do the client's for values found here."""
        for word in self._numbering.reserved:
            ids.reserve(word)
        for token in self._scan.signed_tokens:
            ids.pin(token.type, token.id, token.cap)
        clients_texts = [scanned for scanned in self._scan.texts if not scanned.slot.by_model]
        clients_tokens = [token for scanned in clients_texts for token in scanned.tokens]
        caps = self._caps() if clients_tokens else set()
        for token in clients_tokens:
            if token.cap in caps:
                ids.pin(token.type, token.id, token.cap)
        if self._numbering.style.guessable:
            for scanned in paced(clients_texts):
                self._reserve_look_alikes(ids, scanned)

    def _caps(self) -> set[str]:
        places = chain.from_iterable(self._placement.in_id_order)
        return {self._numbering.signer.cap(span.type, value) for span, value, _ in paced(places)}

    def _reserve_look_alikes(self, ids: Ids, scanned: ScannedText) -> None:
        for word in self._numbering.style.look_alikes(scanned.text):
            ids.reserve(word.upper())

    def _stand_ins(self, masked: MaskResult) -> dict[str, str]:
        """Each value's token or mark. `masked` learns what is shown and what is redacted."""
        new_entries = {entry.value: entry for entry in paced(self.new_entries)}
        stand_ins: dict[str, str] = {}
        for span, value, _ in paced(chain.from_iterable(self.places)):
            if value in stand_ins:
                continue
            if self._gets_token(value):
                entry = new_entries.get(value) or self._known.by_value[value]
                masked.counts[entry.type] += 1
                masked.shown[entry.token] = entry
                stand_ins[value] = entry.token
            else:
                masked.counts[span.type] += 1
                masked.unnamed.append((span.type, value))
                stand_ins[value] = redacted(span.type)
        return stand_ins

    def _slots_with_tokens(self) -> Iterator[Slot]:
        for scanned, places in zip(self._scan.texts, self.places, strict=True):
            if scanned.tokens or any(self._gets_token(found.value) for found in places):
                yield scanned.slot


def _masked_text(
    scanned: ScannedText, places: list[FoundValue], stand_ins: dict[str, str], masked: MaskResult
) -> str:
    edits = scanned.slot.edits = edits_for(scanned.text, places, stand_ins)
    if not scanned.slot.form.is_laid_out:  # its line breaks and misreadings are no spelling
        masked.edited.append(EditedText(scanned.text, places, edits))
    return spliced(scanned.text, edits)


def _fitted(slot: Slot, text: str, signer: Signer, masked: MaskResult) -> str:
    """The text, or a keyed hash if its field has no room for tokens."""
    if slot.fits(text):
        return text
    pseudonym = signer.pseudonym(slot.text)
    masked.pseudonyms[pseudonym] = slot.text
    return pseudonym
