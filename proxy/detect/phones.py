"""Phone numbers."""

from collections.abc import Iterator, Sequence

from proxy.detect.finding import Finding
from proxy.detect.page import Page
from proxy.detect.rule import Rule


def _as(type_: str, trigger: str) -> Rule:
    def read(page: Page, start: int, end: int) -> Iterator[Finding]:
        yield Finding(start, end, type_)

    return Rule(trigger, read)


def rules(regions: Sequence[str]) -> list[Rule]:
    return [
        _as("ssn", r"\b\d{3}-\d\d-\d{4}\b"),
        _as("phone", r"\+\d(?:[ ().-]{0,2}\d){7,14}\b|(?:\(\d{3}\) ?|\b\d{3}[-.])\d{3}[-.]\d{4}\b"),
    ]
