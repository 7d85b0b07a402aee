"""Finds the series that a record's tokens continue, among those that this worker wrote."""

import math
import secrets
import time
from collections import Counter, OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Final

from proxy.audit.record import Fields, to_json
from proxy.audit.series import SERIES_LIFE, Segment, SeriesStore
from proxy.storage.database import Connection

MOST_INLINE: Final = 32  # tokens; fewer cost less in the record than a series' rows would
_TOKENS_KEPT: Final = 200_000  # about 20 MB
_LANDMARK_EVERY: Final = 16  # tokens
_CANDIDATES: Final = 4

Run = list[int]  # a start and a count


@dataclass(eq=False)
class _OpenSeries:
    team: str
    # The time comes first, so that new rows land side by side in an index.
    id: str = field(default_factory=lambda: f"{int(time.time()):x}{secrets.token_hex(8)}")
    begun: float = field(default_factory=time.monotonic)
    length: int = 0
    positions: dict[int, int] = field(default_factory=dict)  # by the hash of a token
    landmarks: list[int] = field(default_factory=list)  # hashes by which a later turn finds it

    def runs_for(self, hashes: list[int]) -> tuple[list[Run], list[int]]:
        """The runs that spell a list, and where in the list the tokens are that this lacks."""
        runs: list[Run] = []
        lacking: list[int] = []
        run_end = -1
        for index, position in enumerate(map(self.positions.get, hashes)):
            if position is None:
                position = self.length + len(lacking)
                lacking.append(index)
            if position == run_end:
                runs[-1][1] += 1
            else:
                runs.append([position, 1])
            run_end = position + 1
        return runs, lacking


class SeriesWriter:
    """Only the worker that began a series extends it. Not thread-safe."""

    def __init__(self, store: SeriesStore) -> None:
        self._store = store
        self._open: OrderedDict[str, _OpenSeries] = OrderedDict()  # the last used comes last
        self._by_landmark: dict[int, _OpenSeries] = {}
        self._tokens_kept = 0

    @staticmethod
    def is_needed(record: Fields) -> bool:
        return len(record.get("tokens", ())) > MOST_INLINE

    def stored_form(self, connection: Connection, seq: int, record: Fields) -> Fields:
        """Stores the record's new tokens, and gives the record that refers to them all."""
        if not self.is_needed(record):
            return record
        hashes = list(map(hash, record["tokens"]))
        series, runs, lacking = self._continued(connection, seq, record, hashes) or self._begun(
            connection, seq, record, hashes
        )
        if lacking:
            self._extend(connection, seq, record, series, lacking)
        self._open[series.id] = series
        self._open.move_to_end(series.id)
        while self._tokens_kept > _TOKENS_KEPT and len(self._open) > 1:
            self._forget(next(iter(self._open.values())))
        stored = {name: value for name, value in record.items() if name not in ("tokens", "forms")}
        return {**stored, "series": {"id": series.id, "runs": runs, "new": len(lacking)}}

    def _continued(
        self, connection: Connection, seq: int, record: Fields, hashes: list[int]
    ) -> tuple[_OpenSeries, list[Run], list[int]] | None:
        candidates = self._candidates(record.get("team", ""), hashes)
        if not candidates:
            return None
        plans = ((series, *series.runs_for(hashes)) for series in candidates)
        series, runs, lacking = min(plans, key=lambda plan: len(plan[2]))
        # Conversations that share a prompt share a series, until each is better off with its own.
        is_scattered = len(runs) > 2 * math.isqrt(len(hashes))
        is_mostly_others = series.length > 4 * len(hashes) + 1000
        if is_scattered or is_mostly_others:
            return None
        if not self._store.use(connection, series.id, series.length, len(lacking), seq):
            self._forget(series)
            return None
        return series, runs, lacking

    def _begun(
        self, connection: Connection, seq: int, record: Fields, hashes: list[int]
    ) -> tuple[_OpenSeries, list[Run], list[int]]:
        series = _OpenSeries(record.get("team", ""))
        self._store.begin(connection, series.id, len(hashes), seq)
        return series, [[0, len(hashes)]], list(range(len(hashes)))

    def _candidates(self, team: str, hashes: Iterable[int]) -> list[_OpenSeries]:
        votes = Counter(filter(None, map(self._by_landmark.get, hashes)))
        oldest = time.monotonic() - SERIES_LIFE
        usable = (s for s, _ in votes.most_common() if s.team == team and s.begun > oldest)
        return list(usable)[:_CANDIDATES]

    def _extend(
        self,
        connection: Connection,
        seq: int,
        record: Fields,
        series: _OpenSeries,
        lacking: list[int],
    ) -> None:
        """If the commit then fails, the stored length is not this one, and the series is left."""
        tokens = [record["tokens"][index] for index in lacking]
        all_forms = record.get("forms", {})
        forms = {name: all_forms[name] for _, name in tokens if name in all_forms}
        body = to_json({"team": series.team, "tokens": tokens, "forms": forms})
        self._store.add(connection, Segment(series.id, series.length, seq, body))
        hashes = list(map(hash, tokens))
        series.positions.update(zip(hashes, count(series.length)))
        series.length += len(hashes)
        landmarks = hashes[::-_LANDMARK_EVERY]
        series.landmarks += landmarks
        self._by_landmark.update(dict.fromkeys(landmarks, series))
        self._tokens_kept += len(hashes)

    def _forget(self, series: _OpenSeries) -> None:
        del self._open[series.id]
        self._tokens_kept -= series.length
        for landmark in series.landmarks:
            if self._by_landmark.get(landmark) is series:
                del self._by_landmark[landmark]
