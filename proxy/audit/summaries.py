"""Summaries of the trail in blocks, so that a query need not read every record.

Writing a record updates no index, and so stays cheap. Each full block of records is summarised
later, by a worker's chore or by the first query that needs it, in two parts: its sums, and an index
of what its records hold. A summary is made only from records that verify, and is signed. Where
one is missing or forged, the records themselves are read.
"""

import math
import sys
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Final, Literal

import orjson

from proxy.audit.chain import COLUMNS, PAGE, Chain, Mark
from proxy.audit.record import Fields, fingerprints_in, parsed, to_json
from proxy.audit.series import SeriesStore
from proxy.audit.sums import Sums
from proxy.errors import StorageError
from proxy.storage.database import Row
from proxy.storage.hashing import keyed_hash

BLOCK: Final = 1024  # records
COMMON_KINDS: Final = ("request", "restore")  # an index would spare no reading for these
_BLOCKS_PER_READ: Final = 32
_STORE_PATIENCE: Final = 0.2  # seconds; a query has its answer without storing a summary
_MAC_OF: Final = "SELECT mac FROM audit_trail WHERE seq = ?"

Part = Literal["sums", "index"]


def index_key(text: str) -> int:
    """An index entry is 32 bits: this part of a checksum, plus a record's place in its block."""
    checksum = zlib.crc32(text.encode("utf-8", "replace"))
    return checksum - checksum % BLOCK


@dataclass(frozen=True)
class Summary:
    """One part of one block's summary."""

    seqs: range  # the records that it covers
    earliest: int  # of their times
    latest: int
    teams: list[str]
    content: bytes

    def look_up(self, keys: Iterable[int]) -> set[int]:
        """From an index: the records that hold one of these keys, and by chance a few more."""
        entries = memoryview(self.content).cast("I")
        block_start = self.seqs.start - self.seqs.start % BLOCK
        seqs = set()
        for key in keys:
            at = bisect_left(entries, key)
            while at < len(entries) and entries[at] - key < BLOCK:
                seqs.add(block_start + entries[at] - key)
                at += 1
        return seqs


class _UnfitError(Exception):
    """The block is not full yet, or does not verify."""


class Summaries:
    """Reads summaries, and makes those that are missing."""

    def __init__(self, chain: Chain, series: SeriesStore, key: bytes) -> None:
        self._chain = chain
        self._series = series
        self._database = chain.database
        self._key = keyed_hash(key, "summary", sys.byteorder)  # an index is in the machine's order
        self._next_block = 0  # for `catch_up`

    def blocks(
        self, seqs: range, part: Part, *, backwards: bool = False
    ) -> Iterator[tuple[range, Summary | None]]:
        """Cuts a stretch of the trail at its blocks, each with its summary if it can have one."""
        for numbers in self._block_numbers(seqs, backwards):
            stored = self._load(numbers, part)
            for number in reversed(numbers) if backwards else numbers:
                summary = stored.get(number) or self._make(number).get(part)
                start, stop = number * BLOCK, (number + 1) * BLOCK
                yield range(max(start, seqs.start), min(stop, seqs.stop)), summary

    def catch_up(self, most: int) -> None:
        """Summarises up to this many of the blocks that have filled since the last call."""
        end = self._chain.last_before(2**62) or 0
        query = "SELECT block FROM audit_summaries WHERE block >= ? AND block < ?"
        full_blocks = range(self._next_block * BLOCK, end - end % BLOCK)
        for numbers in self._block_numbers(full_blocks, backwards=False):
            for number in numbers:
                if not self._database.rows(query, [number, number + 1]):  # or by another worker
                    self._make(number)
                    most -= 1
                self._next_block = number + 1
                if most == 0:
                    return

    def prune(self, start_seq: int) -> None:
        """Removes each summary that covers a record which retention has taken."""
        first_whole_block = math.ceil(start_seq / BLOCK)
        old = f"SELECT block FROM audit_summaries WHERE block < ? LIMIT {_BLOCKS_PER_READ}"
        while numbers := self._database.rows(old, [first_whole_block]):
            with self._database.transaction("summaries") as connection:
                connection.run_many("DELETE FROM audit_summaries WHERE block = ?", numbers)

    def _block_numbers(self, seqs: range, backwards: bool) -> Iterator[range]:
        """In batches, and past any gap that tampering has left in the records' numbers."""
        while seqs:
            chain = self._chain
            edge = chain.last_before(seqs.stop) if backwards else chain.first_from(seqs.start)
            if edge is None or edge not in seqs:
                return
            first, stop = seqs.start // BLOCK, seqs[-1] // BLOCK + 1
            if backwards:
                stop = edge // BLOCK + 1
                first = max(first, stop - _BLOCKS_PER_READ)
                seqs = range(seqs.start, first * BLOCK)
            else:
                first = edge // BLOCK
                stop = min(stop, first + _BLOCKS_PER_READ)
                seqs = range(stop * BLOCK, seqs.stop)
            yield range(first, stop)

    def _load(self, numbers: range, part: Part) -> dict[int, Summary]:
        rows = self._database.rows(
            "SELECT block, header, content, mac FROM audit_summaries"
            " WHERE block >= ? AND block < ? AND part = ?",
            [numbers.start, numbers.stop, part],
        )
        return {
            number: _summary(number, header, content)
            for number, header, content, mac in rows
            if isinstance(content, bytes) and mac == self._sign(number, part, header, content)
        }

    def _make(self, number: int) -> dict[Part, Summary]:
        try:
            block = self._read_block(number)
        except _UnfitError:
            return {}
        header, contents = block.header(), block.contents()
        with suppress(StorageError):  # a query must also work on a copy that cannot be written
            self._store(number, header, contents, block.end)
        return {part: _summary(number, header, content) for part, content in contents.items()}

    def _read_block(self, number: int) -> "_Block":
        stop = (number + 1) * BLOCK
        if self._chain.first_from(stop) is None:
            raise _UnfitError
        block = _Block(self._mark_at(number * BLOCK))
        query = f"SELECT {COLUMNS} FROM audit_trail WHERE seq >= ? AND seq < ? ORDER BY seq"
        while block.end.seq < stop:
            page = [block.end.seq, min(stop, block.end.seq + PAGE)]
            rows = self._database.rows(query, page)
            segments = {s.seq: s.body for s in self._series.segments("seq >= ? AND seq < ?", page)}
            for row in rows:
                if row[1] is None or not self._chain.follows(block.end, row):
                    raise _UnfitError
                block.add(row, segments.get(row[0]))
            if not rows:
                raise _UnfitError
        if not block.times:
            raise _UnfitError
        return block

    def _mark_at(self, seq: int) -> Mark:
        start = self._chain.current_start()
        if start.seq >= seq:
            return start
        for (previous,) in self._database.rows(_MAC_OF, [seq - 1]):
            return Mark(seq, previous)
        raise _UnfitError

    def _store(self, number: int, header: str, contents: dict[Part, bytes], end: Mark) -> None:
        with self._database.transaction("summaries", patience=_STORE_PATIENCE) as connection:
            if connection.rows(_MAC_OF, [end.seq - 1]) != [(end.previous,)]:
                return  # the database has failed over, or retention has passed
            for part, content in contents.items():
                connection.run(
                    "INSERT INTO audit_summaries VALUES (?, ?, ?, ?, ?)"
                    " ON CONFLICT (block, part) DO UPDATE"
                    " SET header = excluded.header, content = excluded.content, mac = excluded.mac",
                    [number, part, header, content, self._sign(number, part, header, content)],
                )

    def _sign(self, number: int, part: Part, header: str, content: bytes) -> str:
        return keyed_hash(self._key, f"{number} {part} {header}", content).hex()


class _Block:
    """Gathers the summary of records that are added in order."""

    def __init__(self, start: Mark) -> None:
        self.end = start
        self.times: list[int] = []
        self._first_seq = start.seq
        self._sums = Sums()
        self._teams: set[str] = set()
        self._entries: list[int] = []

    def add(self, row: Row, segment: str | None) -> None:
        seq, moment, body, mac = row
        record = parsed(seq, moment, body)
        self._sums.add(record)
        self._teams.add(record.get("team", ""))
        place = seq % BLOCK
        self._entries += [index_key(text) + place for text in _indexed(record, segment)]
        self.times.append(moment)
        self.end = Mark(seq + 1, mac)

    def header(self) -> str:
        return to_json([self._first_seq, min(self.times), max(self.times), sorted(self._teams)])

    def contents(self) -> dict[Part, bytes]:
        index = array("I", sorted(self._entries)).tobytes()
        return {"sums": to_json(self._sums.stored()).encode(), "index": index}


def _indexed(record: Fields, segment: str | None) -> list[str]:
    """The texts by which the record can be looked up."""
    texts = fingerprints_in(record)
    if "request_id" in record:
        texts.append(record["request_id"])
    if record["kind"] not in COMMON_KINDS:
        texts.append(record["kind"])
    if "series" in record:
        texts.append(record["series"]["id"])
        if segment is not None:
            texts += fingerprints_in(orjson.loads(segment))
        elif record["series"]["new"]:
            raise _UnfitError
    return texts


def _summary(number: int, header: str, content: bytes) -> Summary:
    first_seq, earliest, latest, teams = orjson.loads(header)
    return Summary(range(first_seq, (number + 1) * BLOCK), earliest, latest, teams, content)
