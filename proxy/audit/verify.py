"""Checking the trail's chain from its start mark to its end mark."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from proxy.audit.chain import COLUMNS, PAGE, Chain, Mark
from proxy.audit.record import parsed
from proxy.audit.series import SeriesReader
from proxy.audit.trail import Trail
from proxy.storage.database import Row

MAX_PROBLEMS: Final = 100


@dataclass
class Verdict:
    """What a check of the whole trail found."""

    records: int = 0
    first_seq: int | None = None
    last_seq: int | None = None
    last_mac: str | None = None  # kept elsewhere, it shows a later roll-back of the whole trail
    problems: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems


def verify(trail: Trail) -> Verdict:
    """Safe beside writers and retention. It stops after MAX_PROBLEMS."""
    chain, verdict = trail.chain, Verdict()
    mark, ended = chain.current_start(), False
    series = SeriesReader(trail.series)
    for row in _rows(chain):
        seq, moment, _, mac = row
        if seq > mark.seq:  # retention may have moved the start since the last page was read
            mark = max(mark, chain.current_start())
            if seq < mark.seq:
                continue
        if ended or not chain.follows(mark, row):
            verdict.problems.append(_problem(mark, row, ended))
        elif _lacks_tokens(series, row) and seq >= chain.current_start().seq:
            verdict.problems.append(f"The tokens of record {seq} were edited or removed.")
        if len(verdict.problems) == MAX_PROBLEMS:
            return verdict
        ended = moment is None
        if not ended:
            verdict.records += 1
            verdict.first_seq = verdict.first_seq or seq
            verdict.last_seq, verdict.last_mac = seq, str(mac)
        mark = max(mark, Mark(seq + 1, str(mac)), key=lambda candidate: candidate.seq)
    if not ended:
        verdict.problems.append(f"The end is missing: records from {mark.seq} on were removed.")
    return verdict


def _problem(mark: Mark, row: Row, ended: bool) -> str:
    seq, moment = row[:2]
    if ended or seq < mark.seq:
        return f"Record {seq} lies outside the chain."
    if seq > mark.seq + 1:
        return f"Records {mark.seq} to {seq - 1} were removed."
    if seq > mark.seq:
        return f"Record {mark.seq} was removed."
    if moment is None:
        return f"The end was forged: records from {seq} on may have been removed."
    return f"Record {seq} was edited or moved, or the one before it was."


def _lacks_tokens(series: SeriesReader, row: Row) -> bool:
    seq, moment, body, _ = row
    return '"series":' in body and not series.is_whole(parsed(seq, moment, body))


def _rows(chain: Chain) -> Iterator[Row]:
    query = f"SELECT {COLUMNS} FROM audit_trail WHERE seq >= ? ORDER BY seq LIMIT {PAGE}"
    rows = chain.database.rows(query, [-(2**63)])
    while len(rows) == PAGE:
        yield from rows[:-1]  # the last may be the end mark, which a writer then overwrites
        rows = chain.database.rows(query, [rows[-1][0]])
    yield from rows
