"""A file that has been read: the texts to mask, and how to make what the provider gets of them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from proxy.apis.media import Piece
from proxy.apis.prompt import Form, Slot
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.workers import Source


class Text(NamedTuple):
    """One text of a file, which becomes a slot of the prompt."""

    content: str
    form: Form

    def __repr__(self) -> str:
        return f"<Text {self.form.name}>"


class Reading(ABC):
    """It is shared between requests, so it never changes."""

    texts: Sequence[Text]

    @abstractmethod
    async def rebuild(self, jobs: Jobs, slots: Sequence[Slot]) -> list[Piece]:
        """What takes the file's place, given the masked slot of each of `texts`."""


def source_of(data: bytes) -> Source:
    return Source(data, hashlib.sha256(data).digest())


def edits_key(slots: Sequence[Slot]) -> tuple[object, ...]:
    """Equal for two requests that mask a file alike."""
    return tuple(tuple(slot.edits) for slot in slots)
