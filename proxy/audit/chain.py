"""The trail's table, a keyed hash chain.

Each record's MAC covers its number, time and text, and the MAC before it. Two signed marks hold the
ends in place: the start, which retention moves, and the end, a last row without a time that each
append overwrites. Without them, records could be cut from either end unnoticed.
"""

import hashlib
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Final, NamedTuple

from proxy.audit.tables import VERSIONS
from proxy.storage.database import Connection, Database, Row, batches
from proxy.storage.hashing import keyed_hash
from proxy.storage.schema import get_setting, migrate, put_setting

COLUMNS: Final = "seq, time, body, mac"
PAGE: Final = 200  # rows read at once; one record can be megabytes long
ROWS_PER_STATEMENT: Final = 64

_UPSERT: Final = (
    "INSERT INTO audit_trail {} ON CONFLICT (seq) DO UPDATE"
    " SET time = excluded.time, body = excluded.body, mac = excluded.mac"
)
_STILL_ENDS: Final = "(SELECT mac FROM audit_trail ORDER BY seq DESC LIMIT 1) = ?"


class Mark(NamedTuple):
    """A place between two records."""

    seq: int  # of the record that follows
    previous: str  # the MAC of the record before


ORIGIN: Final = Mark(1, "")


class Chain:
    """Appends signed rows, and removes the oldest."""

    def __init__(self, database: Database, key: bytes) -> None:
        self.database = database
        self._mac = hashlib.blake2b(key=keyed_hash(key, "chain"), digest_size=16)
        self._last_end = ORIGIN  # a guess, which other workers make stale
        migrate(database, "audit", VERSIONS, self._begin)

    def append(self, bodies: Sequence[str]) -> list[Row]:
        """Commits the records, and returns their rows."""
        fits_one_statement = self.database.serial_writes and len(bodies) < ROWS_PER_STATEMENT
        if fits_one_statement and not self.database.is_stalled:  # a transaction can end a stall
            with self.database.connection() as connection:
                rows = self._extend(connection, self._last_end, bodies) or self._extend(
                    connection, self._end(connection), bodies
                )
            if rows:
                return rows[:-1]
        return self.append_composed(lambda _connection, _seq: bodies)

    def append_composed(self, compose: Callable[[Connection, int], Sequence[str]]) -> list[Row]:
        """`compose` gets the first record's number, and may write in the records' transaction."""
        with self.database.transaction("audit") as connection:
            end = self._end(connection)
            rows = self._rows_from(end, compose(connection, end.seq))
            _put(connection, rows)
        return rows[:-1]

    def follows(self, mark: Mark, row: Row) -> bool:
        """Whether the row is the record, or the end, that was written at this mark."""
        seq, moment, body, mac = row
        if moment is None:
            return row == self._end_row(mark)
        return bool(seq == mark.seq and mac == self._sign(seq, moment, body, mark.previous))

    def first_from(self, seq: int) -> int | None:
        """The number of the first row from this one on. The end mark counts as a row."""
        query = "SELECT min(seq) FROM audit_trail WHERE seq >= ?"
        found: int | None = self.database.rows(query, [seq])[0][0]
        return found

    def last_before(self, seq: int) -> int | None:
        query = "SELECT max(seq) FROM audit_trail WHERE seq < ?"
        found: int | None = self.database.rows(query, [seq])[0][0]
        return found

    def current_start(self) -> Mark:
        with self.database.connection() as connection:
            return self.start(connection)

    def start(self, connection: Connection) -> Mark:
        """Where retention has left the start. A forged mark counts for nothing."""
        match (get_setting(connection, "audit_start") or "").split():
            case [seq, previous, mac] if mac == self._sign(seq, "start", "", previous):
                return Mark(int(seq), previous)
        return ORIGIN

    def prune(self, before: int) -> None:
        """Removes the oldest records, up to the first that is not older than `before`."""
        oldest = "SELECT time FROM audit_trail ORDER BY seq LIMIT 1"
        while any(moment and moment < before for (moment,) in self.database.rows(oldest)):
            with self.database.connection() as connection:
                mark = self._past_old_records(connection, before)
            if mark is None:
                return
            with self.database.transaction("audit") as connection:
                if mark.seq > self.start(connection).seq:  # another worker may be pruning too
                    mac = self._sign(mark.seq, "start", "", mark.previous)
                    put_setting(connection, "audit_start", f"{mark.seq} {mark.previous} {mac}")
                connection.run("DELETE FROM audit_trail WHERE seq < ?", [mark.seq])

    def _past_old_records(self, connection: Connection, before: int) -> Mark | None:
        """Only a genuine record's age counts, or a backdated one would have the trail cut."""
        mark, found = self.start(connection), None
        for row in connection.rows(f"SELECT {COLUMNS} FROM audit_trail ORDER BY seq LIMIT {PAGE}"):
            seq, moment, _, mac = row
            if moment is None or moment >= before:
                break
            genuine = self.follows(mark, row)
            mark = Mark(seq + 1, mac)
            found = mark if genuine else found
        return found

    def _extend(self, connection: Connection, end: Mark, bodies: Sequence[str]) -> list[Row] | None:
        """Appends in one statement, if the trail still ends there.

        Unlike a transaction, it never waits for the interpreter while other workers wait for it.
        """
        rows = self._rows_from(end, bodies)
        cells = [cell for row in rows for cell in row]
        written = connection.run(_conditional_upsert(len(rows)), [*cells, self._end_row(end)[-1]])
        return rows if written else None

    def _rows_from(self, end: Mark, bodies: Sequence[str]) -> list[Row]:
        """The records' rows, and the new end mark."""
        (seq, previous), now = end, time.time_ns() // 1000
        rows: list[Row] = []
        for body in bodies:
            previous = self._sign(seq, now, body, previous)
            rows.append((seq, now, body, previous))
            seq += 1
        self._last_end = Mark(seq, previous)
        return [*rows, self._end_row(self._last_end)]

    def _begin(self, connection: Connection) -> None:
        _put(connection, [self._end_row(ORIGIN)])

    def _end(self, connection: Connection) -> Mark:
        last = connection.rows(f"SELECT {COLUMNS} FROM audit_trail ORDER BY seq DESC LIMIT 1")
        if last and last[0] == self._end_row(mark := Mark(last[0][0], last[0][2])):
            return mark
        # The end was tampered with. Go on recording, after a gap that `verify` will always see.
        return Mark(max(last[0][0] if last else 0, self.start(connection).seq) + 2, "")

    def _end_row(self, mark: Mark) -> Row:
        return (mark.seq, None, mark.previous, self._sign(mark.seq, "end", "", mark.previous))

    def _sign(self, seq: int | str, moment: int | str, body: str, previous: str) -> str:
        mac = self._mac.copy()
        mac.update(f"{seq}\n{moment}\n{previous}\n{body}".encode())
        return mac.hexdigest()


def _put(connection: Connection, rows: Sequence[Row]) -> None:
    for batch in batches(rows, ROWS_PER_STATEMENT):
        cells = [cell for row in batch for cell in row]
        connection.run(_UPSERT.format(_values(len(batch))), cells)


@cache
def _conditional_upsert(rows: int) -> str:
    return _UPSERT.format(f"SELECT * FROM ({_values(rows)}) WHERE {_STILL_ENDS}")


def _values(rows: int) -> str:
    return "VALUES " + ",".join(["(?, ?, ?, ?)"] * rows)
