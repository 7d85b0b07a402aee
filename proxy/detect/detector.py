"""Runs the rules, the name finder and the custom types over a text, window by window."""

import copy
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Literal

from proxy.detect import (
    addresses,
    bank,
    birth_dates,
    card_details,
    devices,
    emails,
    identity,
    ips,
    locales,
    payment,
    phones,
    secrets,
    usernames,
    wallets,
)
from proxy.detect.columns import HeadingReader
from proxy.detect.custom import CustomFinder, CustomType
from proxy.detect.deadline import check_deadline
from proxy.detect.dictation import Dictation
from proxy.detect.finding import CLINICAL_TYPES, Finding
from proxy.detect.labels import Labels, ValueReader
from proxy.detect.native_labels import NativeLabels
from proxy.detect.native_spoken import NativeSpokenNumbers
from proxy.detect.normalized import NormalizedText
from proxy.detect.overlap import give_way, is_weak, settle
from proxy.detect.records import further_values
from proxy.detect.rule import Rule, RuleSet, ScriptRule
from proxy.detect.spoken import SpokenNumbers

if TYPE_CHECKING:
    from proxy.detect.names import NameFinder

# No single call into C sees much more than this, so other threads get their turn.
WINDOW = 64 * 1024
# Context on each side of a window: more than any label, and than most values.
MARGIN = 2 * 1024

# Where two readers share a label, the one listed first is asked first.
_ALL_LABELS = [
    *(*payment.LABELS, *identity.LABELS, *birth_dates.LABELS, *phones.LABELS, *addresses.LABELS),
    *(*secrets.LABELS, *bank.LABELS, *card_details.LABELS, *devices.LABELS, *usernames.LABELS),
]
_LABELS = Labels(_ALL_LABELS, usernames.KEY_LABELS)
_NATIVE_LABELS = NativeLabels([*_ALL_LABELS, *usernames.KEY_LABELS])


@lru_cache(maxsize=32)
def _built_in_rules(regions: tuple[str, ...], is_clinical: bool) -> RuleSet:
    """Where two rules claim the same characters, the one listed first wins."""
    return RuleSet(
        [
            *secrets.RULES,
            *emails.RULES,
            *payment.RULES,
            *_LABELS.rules(),
            _NATIVE_LABELS.rule(),
            *ips.RULES,
            *identity.RULES,
            *phones.rules(regions),
            *addresses.RULES,
            *birth_dates.RULES,
            SpokenNumbers(_LABELS).rule(),
            NativeSpokenNumbers(_NATIVE_LABELS).rule(),
            *bank.RULES,
            *card_details.RULES,
            *devices.RULES,
            *wallets.RULES,
            *locales.RULES,
            *usernames.RULES,
            Dictation(_LABELS).rule(),
            *(_clinical_rules() if is_clinical else ()),
        ]
    )


def _clinical_rules() -> list[Rule | ScriptRule]:
    from proxy.detect import clinical  # most policies never need these patterns compiled

    return [*clinical.RULES, *_clinical_labels().rules()]


@cache
def _clinical_labels() -> Labels:
    from proxy.detect import clinical

    return Labels(clinical.LABELS)


def _readers_of_key(key: str, *, is_clinical: bool) -> Sequence[ValueReader]:
    name = NormalizedText(key)
    readers = _LABELS.readers_of_key(name.ascii) or _NATIVE_LABELS.readers_of_key(name.text)
    return _clinical_labels().readers_of_key(name.ascii) if is_clinical and not readers else readers


class Detector:
    """Finds sensitive values. It keeps no state between calls, so threads may share it."""

    def __init__(
        self,
        *,
        names: Literal["off", "fast", "thorough"] = "fast",
        regions: Sequence[str] = ("US", "GB", "DE"),
        custom: Sequence[CustomType] = (),
        model: str | None = None,
        types_off: frozenset[str] = frozenset(CLINICAL_TYPES),
    ) -> None:
        self._types_off = types_off
        is_clinical = not types_off.issuperset(CLINICAL_TYPES)
        self._rules = _built_in_rules(tuple(region.upper() for region in regions), is_clinical)
        self._custom: tuple[CustomFinder, ...] = (CustomFinder(custom),) if custom else ()
        self._names: NameFinder | None = None
        if names != "off":
            from proxy.detect.names import load_name_finder  # loads numpy and a model

            self._names = load_name_finder(names, model)
        readers_of_key = partial(_readers_of_key, is_clinical=is_clinical)
        self.headings = HeadingReader(readers_of_key, types_off, finds_names=names != "off")

    def with_custom(self, extra: Sequence[CustomType]) -> "Detector":
        """This detector with more custom types. Only `extra` is compiled."""
        detector = copy.copy(self)
        if extra:
            detector._custom = (*self._custom, CustomFinder(extra))
        return detector

    def find(self, text: str, deadline: float | None = None) -> list[Finding]:
        """Sorted findings. Only those of custom types can overlap another.

        Raises TimeoutError once `time.monotonic()` has passed `deadline`.
        """
        built_in: list[Finding] = []
        custom: list[Finding] = []
        start = 0
        while start < len(text):
            check_deadline(deadline)
            start = self._scan_window(text, start, built_in, custom, deadline)
        # RE2 lets other threads run, and a user's pattern may match a stretch of any length.
        for finder in self._custom:
            for finding in finder.match_patterns(text):
                check_deadline(deadline)
                custom.append(finding)
        if len(text) > WINDOW:
            built_in = settle(text, built_in)
        return sorted({*give_way(text, built_in, custom), *custom}) if custom else built_in

    def _scan_window(
        self,
        text: str,
        start: int,
        built_in: list[Finding],
        custom: list[Finding],
        deadline: float | None,
    ) -> int:
        """Add the findings that touch the window at `start`, and return where the next starts."""
        offset = start - MARGIN if start else 0
        end = start + WINDOW
        reach = MARGIN
        for finder in self._custom:
            reach = max(reach, 2 * finder.longest_term)
        while True:
            window = text[offset : end + reach]
            source = NormalizedText(window)
            found = self._rules.find(source)
            if end + reach >= len(text) or not _is_cut(source, found, end - offset):
                break
            reach *= 4
        found = self._with_names(source, found, deadline)
        if found:
            built_in += _placed(source, settle(source.text, found), offset, start, end)
        for finder in self._custom:
            custom += _placed(source, finder.match_terms(source.text), offset, start, end)
            if source.text != window:
                custom += _placed(source, finder.match_patterns(source.text), offset, start, end)
        return max(end, built_in[-1].end) if built_in else end

    def _with_names(
        self, source: NormalizedText, found: list[Finding], deadline: float | None
    ) -> list[Finding]:
        """The findings of the rules and of the name finder, the strongest claim first."""
        names = []
        if self._names:
            found = self._names.without_landmarks(source.text, found)
            names = self._names.find(source.text, deadline, found)
        if not found and not names and "place" in self._types_off:
            return []  # as for most keys and short strings
        names = [name for name in names if not _LABELS.is_label(source, name.start, name.end)]
        found = usernames.with_whole_logins(source, found, names)
        found = [*found, *birth_dates.after_names(source, names)]
        found += further_values(source, [*found, *names])
        claims = (*sorted(found, key=is_weak), *names, *self._tagged_towns(source))
        return [finding for finding in claims if finding.type not in self._types_off]

    def _tagged_towns(self, source: NormalizedText) -> Iterable[Finding]:
        if self._names is None or "place" in self._types_off:
            return ()
        from proxy.detect.clinical import towns_among

        return towns_among(source, self._names.find_places(source.text))


def _is_cut(source: NormalizedText, findings: Iterable[Finding], end: int) -> bool:
    """Whether a value that starts before `end` may go on beyond the window."""
    edge = len(source.text) - 128
    return any(f.end > edge and source.original_span(f.start, f.end)[0] < end for f in findings)


def _placed(
    source: NormalizedText, findings: Iterable[Finding], offset: int, start: int, end: int
) -> list[Finding]:
    """Those findings that touch `start` to `end`, in the whole text's offsets."""
    placed = []
    for finding in findings:
        first, last = source.original_span(finding.start, finding.end)
        if first + offset < end and last + offset > start:
            placed.append(finding._replace(start=first + offset, end=last + offset))
    return placed
