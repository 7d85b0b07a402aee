"""Whose each of a provider's files and batches is, and which maps go with it."""

import re
from typing import Any, Literal, NamedTuple

from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError
from proxy.policy.attachments import AttachmentGroup
from proxy.relay.context import RequestContext
from proxy.relay.files.maps import MapRef
from proxy.vault.types import Link

Kind = Literal["file", "batch"]

_VERSION = 1
# A provider may keep a file for good, and it must stay its team's. This holds no value.
_LIFETIME = 10 * 365 * 24 * 3600.0
_RESULTS_NAME = re.compile(r"(.+)_(?:output|error)\.jsonl")


class MaskedContent(NamedTuple):
    """That a file is a masked document or picture, and the map of its tokens."""

    group: AttachmentGroup
    tokens: MapRef


class Holding(NamedTuple):
    """What is kept with the id of a provider's file or batch."""

    team: str
    caller: str
    labels: MapRef | None = None  # its file name or metadata
    lines: MapRef | None = None  # the requests that it holds, runs or answers
    is_results: bool = False
    masked: MaskedContent | None = None


class Owners:
    """Its methods block, so they run off the event loop."""

    def __init__(self, context: RequestContext) -> None:
        self._vault = context.vault
        self.team, self.caller = context.caller.team.name, context.caller.name

    def get(self, kind: Kind, name: Any) -> Holding | None:
        if not isinstance(name, str) or (link := self._vault.get_link(kind, name)) is None:
            return None
        if link.data["version"] != _VERSION:
            problem = f"This {kind} was stored by a later release of Coatcheck."
            raise RefusalError("unknown_chain", problem)
        labels, lines = (link.data[key] and MapRef(*link.data[key]) for key in ("labels", "lines"))
        stored = link.data.get("masked")  # the first release has no such key, and ignores it
        masked = MaskedContent(stored[0], MapRef(*stored[1])) if stored else None
        return Holding(link.team, link.caller, labels, lines, link.data["is_results"], masked)

    def put(self, kind: Kind, name: Any, holding: Holding) -> None:
        team, caller, labels, lines, is_results, masked = holding
        data = {"version": _VERSION, "labels": labels, "lines": lines, "is_results": is_results}
        if isinstance(name, str):
            link = Link(team, caller, data | {"masked": masked} if masked else data)
            self._vault.put_link(kind, name, link, _LIFETIME)

    def is_foreign(self, holding: Holding | None) -> bool:
        return holding is not None and holding.team != self.team

    def refusal(self, kind: Kind) -> RefusalError:
        return RefusalError("unknown_chain", f"This {kind} is not one of team {self.team}'s.")

    def admit(self, kind: Kind, holding: Holding | None) -> Holding | None:
        """The holding if it is the caller's own. Another team's is refused."""
        if self.is_foreign(holding):
            raise self.refusal(kind)
        return holding if holding and holding.caller == self.caller else None

    def learn(self, kind: Kind, described: JsonObject) -> Holding | None:
        """The holding of what the provider describes. A batch's results become its owner's."""
        holding = self.get(kind, described.get("id"))
        if holding and kind == "batch":
            for key in ("output_file_id", "error_file_id"):
                self._adopt(described.get(key), holding)
        elif not holding and described.get("purpose") == "batch_output":
            # Nobody has looked at the batch since it ended, but OpenAI names its results after it.
            named = _RESULTS_NAME.fullmatch(str(described.get("filename")))
            if batch := named and self.get("batch", named[1]):
                return self._adopt(described.get("id"), batch)
        return holding

    def _adopt(self, file_id: Any, batch: Holding) -> Holding:
        results = batch._replace(labels=None, is_results=True)
        if self.get("file", file_id) is None:
            self.put("file", file_id, results)
        return results
