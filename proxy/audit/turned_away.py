"""Requests that were refused before they had a record, as for a wrong key or a rate limit.

Anyone can cause these, so they stay out of the chain and only the newest are kept. Each team and
code has its own share, so a flood of wrong keys pushes nothing else out.
"""

import threading
import time
from collections import deque
from typing import Any, Final

from proxy.audit.filter import Filter
from proxy.audit.record import Fields, parsed, to_json
from proxy.errors import STATUS_BY_CODE, RefusalError, StorageError
from proxy.storage.database import Database, Row

KIND: Final = "turned_away"
MOST_KEPT: Final = 5000  # for each team and code
_LONGEST_DETAIL: Final = 300
_PATIENCE: Final = 0.5  # seconds; nothing depends on these being stored at once

_INSERT: Final = "INSERT INTO audit_turned_away VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
_OF_A_CAUSE: Final = "FROM audit_turned_away WHERE team = ? AND code = ?"
_TRIM: Final = (
    f"DELETE {_OF_A_CAUSE} AND time <="
    f" (SELECT time {_OF_A_CAUSE} ORDER BY time DESC LIMIT 1 OFFSET ?)"
)


class TurnedAway:
    """A worker notes them in memory, and a chore stores them, so a flood costs few writes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[tuple[str, str], deque[Row]] = {}  # by team and code
        self._storing = threading.Lock()

    @property
    def has_waiting(self) -> bool:
        return any(self._waiting.values())

    def add(self, request_id: str, team: str, route: str, refusal: RefusalError) -> None:
        """`team` is empty if the request was refused before that was known."""
        waiting = self._waiting.setdefault((team, refusal.code), deque(maxlen=MOST_KEPT))
        now = time.time_ns() // 1000
        waiting.append(
            (request_id, now, team, refusal.code, route, refusal.message[:_LONGEST_DETAIL])
        )

    def store(self) -> None:
        """It blocks. After a StorageError, the next call tries the same ones again."""
        with self._storing:
            for cause, waiting in list(self._waiting.items()):
                rows = [waiting.popleft() for _ in range(len(waiting))]
                try:
                    self._store(cause, rows)
                except StorageError:
                    waiting.extend(rows)
                    raise

    def _store(self, cause: tuple[str, str], rows: list[Row]) -> None:
        if rows:
            with self._database.transaction(KIND, patience=_PATIENCE) as connection:
                connection.run_many(_INSERT, rows)
                connection.run(_TRIM, [*cause, *cause, MOST_KEPT])

    def prune(self, before: int) -> None:
        """Removes those older than this time, in microseconds."""
        old = "FROM audit_turned_away WHERE time < ?"
        if self._database.rows(f"SELECT 1 {old} LIMIT 1", [before]):
            with self._database.transaction(KIND) as connection:
                connection.run(f"DELETE {old}", [before])

    def newest(self, wanted: Filter, limit: int) -> list[Fields]:
        """In the shape of records. Having no place in the chain, they take their time as `seq`."""
        period = wanted.period()
        query = "SELECT * FROM audit_turned_away WHERE time >= ? AND time < ?"
        parameters: list[object] = [period.start, min(period.stop, wanted.before_seq or 2**62)]
        for column in ("request_id", "team", "code"):
            if value := getattr(wanted, column):
                query += f" AND {column} = ?"
                parameters.append(value)
        rows = self._database.rows(f"{query} ORDER BY time DESC LIMIT ?", [*parameters, limit])
        return list(map(_as_record, rows))

    def counts(self, wanted: Filter) -> list[dict[str, Any]]:
        """By team and code. `at_least` says that some of the period's may have been dropped."""
        period = wanted.period()
        rows = self._database.rows(
            "SELECT team, code, count(CASE WHEN time >= ? AND time < ? THEN 1 END), count(*),"
            " min(time) FROM audit_turned_away GROUP BY team, code",
            [period.start, period.stop],
        )
        return [
            {
                "team": team,
                "code": code,
                "status": STATUS_BY_CODE.get(code),
                "count": count,
                "at_least": kept >= MOST_KEPT and oldest > period.start,
            }
            for team, code, count, kept, oldest in rows
            if count and wanted.team in (None, team)
        ]


def _as_record(row: Row) -> Fields:
    request_id, microseconds, team, code, route, detail = row
    fields = {"kind": KIND, "team": team, "request_id": request_id, "route": route}
    fields |= {"code": code, "status": STATUS_BY_CODE.get(code), "detail": detail}
    body = to_json({name: value for name, value in fields.items() if value})
    return parsed(microseconds, microseconds, body)
