"""The requests that carried a person's values, and the tools that got them."""

from dataclasses import dataclass, field
from functools import cache, partial

from proxy.audit.filter import Filter
from proxy.audit.query import Search
from proxy.audit.record import Fields, mode_of, was_sent
from proxy.audit.report import sum_up
from proxy.audit.trail import Trail
from proxy.subjects.subject import Clues, Match, Subject


@dataclass
class CarryingRequest:
    """One request, from all of its records that name one of the person's values."""

    record: Fields  # its own, without the tokens
    match: Match = Match.NONE
    types: set[str] = field(default_factory=set)
    tools: set[str] = field(default_factory=set)  # that got a value, whole or in part

    @property
    def was_sent(self) -> bool:
        """To a provider. Coatcheck answers its own routes by itself."""
        return was_sent(self.record) and "/coatcheck/" not in self.record.get("route", "")

    @property
    def was_masked(self) -> bool:
        return mode_of(self.record) == "enforce"


def find_requests(trail: Trail, subject: Subject, team: str | None) -> list[CarryingRequest]:
    """Oldest first."""

    @cache
    def clues_of(team: str) -> Clues:
        hashes = trail.fingerprints
        return subject.clues.hashed(partial(hashes.of_value, team), partial(hashes.of_form, team))

    def fingerprints_of(team: str) -> set[str]:
        return {*clues_of(team).spellings, *clues_of(team).forms}

    requests: dict[str, CarryingRequest] = {}
    for record in Search(trail, Filter(team), fingerprints_of).records():
        if "request_id" not in record:  # such as an earlier search for the same person
            continue
        if record["request_id"] not in requests:
            requests[record["request_id"]] = CarryingRequest(_request_record(trail, record))
        _add(requests[record["request_id"]], record, clues_of(record.get("team", "")))
    return list(requests.values())


def requests_without_forms(trail: Trail, team: str | None) -> tuple[int, str]:
    """How many requests hold names that match only by spelling, and the day of the last."""
    parts = sum_up(trail, Filter(team)).parts.values()
    hours = [item for part in parts for item in part.groups["hourly names without forms"].items()]
    return sum(count for _, count in hours), max((hour[:10] for hour, _ in hours), default="")


def _request_record(trail: Trail, record: Fields) -> Fields:
    """A request's own record lacks a value that was blocked, or restored from its session."""
    if record["kind"] != "request":
        own = Filter(kind="request", request_id=record["request_id"], before_seq=record["seq"])
        record = next(Search(trail, own).records(newest_first=True), record)
    return {name: value for name, value in record.items() if name not in ("tokens", "forms")}


def _add(request: CarryingRequest, record: Fields, clues: Clues) -> None:
    values = [(label.rpartition(":")[0], hashed) for label, hashed in record.get("tokens", ())]
    if "fingerprint" in record:
        values += [(name, record["fingerprint"]) for name in record.get("types", ())]
    for type_name, fingerprint in values:
        match = clues.match(fingerprint, record.get("forms", {}).get(fingerprint, ()))
        request.match = max(request.match, match)
        if match is Match.SURE:
            request.types.add(type_name)
            if _reached_its_tool(record):
                request.tools.add(record["tool"])


def _reached_its_tool(record: Fields) -> bool:
    """In observe mode, a tool gets even what the record says would have been denied."""
    if "tool" not in record or record["kind"] not in ("restore", "denial"):
        return False
    return record.get("action") in ("full", "partial") or mode_of(record) == "observe"
