"""Samples of a team's findings, sealed, for a person to review before the team enforces."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from proxy.storage.database import Connection, Row, batches
from proxy.vault.sealing import DamagedRowError
from proxy.vault.tables import BATCH, Tables, pack, unpack
from proxy.vault.types import Sample

_PATIENCE: Final = 0.1  # seconds; a request does not wait long for what it can do without
_COLUMNS: Final = "id, team, key_id, sealed"


class Samples(Tables):
    """The part of the vault that keeps one sample of each value, and counts how often it came."""

    def add_samples(self, team: str, samples: Sequence[Sample], most: int, ttl: float) -> None:
        """To keep `most`, it drops those seen least often, the oldest first."""
        team_hash, now = self.team_hash(team), time.time()
        by_id = {self.hash("sample", team, each.type, each.value): each for each in samples}
        with self.writing(team_hash, _PATIENCE) as (connection, key):
            connection.run(
                "DELETE FROM vault_samples WHERE team = ? AND expires <= ?", [team_hash, now]
            )
            known = connection.rows_among("SELECT id FROM vault_samples WHERE id", [], list(by_id))
            connection.run_many("UPDATE vault_samples SET seen = seen + 1 WHERE id = ?", known)
            # One request may replace only a part, or a long list would sweep out all the rest.
            new = [id_ for id_ in by_id if (id_,) not in known][: max(1, most // 2)]
            if new:
                _keep_commonest(connection, team_hash, most - len(new))
            rows = [
                (id_, team_hash, now + ttl, key.id, key.seal(pack([*by_id[id_]]), id_ + team_hash))
                for id_ in new
            ]
            connection.run_many("INSERT INTO vault_samples VALUES (?, ?, 1, ?, ?, ?)", rows)

    def commonest_samples(self, team: str) -> list[tuple[int, Sample]]:
        """Each with the number of requests that held it."""
        rows = self.database.rows(
            f"SELECT seen, {_COLUMNS} FROM vault_samples WHERE team = ? AND expires > ?"
            " ORDER BY seen DESC, expires DESC",
            [self.team_hash(team), time.time()],
        )
        return [(row[0], self._sample(row[1:])) for row in rows]

    def all_samples(self, team_hash: bytes | None) -> Iterator[tuple[bytes, bytes, Sample]]:
        """For erasure, so expired ones too: the id, team and content of each that decrypts."""
        query = f"SELECT {_COLUMNS} FROM vault_samples WHERE id > ? ORDER BY id LIMIT {BATCH}"
        after = b""
        while rows := self.database.rows(query, [after]):
            for row in rows:
                if team_hash in (None, row[1]):
                    with suppress(DamagedRowError):
                        yield row[0], row[1], self._sample(row)
            after = rows[-1][0]

    def remove_samples(self, ids: Sequence[bytes]) -> None:
        for batch in batches(ids, BATCH):
            with self.maintenance_step() as connection:
                delete_samples(connection, batch)

    def _sample(self, row: Row) -> Sample:
        sample_id, team_hash, key_id, sealed = row
        return Sample(*unpack(self.ring.open(key_id, sealed, sample_id + team_hash)))


def delete_samples(connection: Connection, ids: Sequence[bytes]) -> None:
    connection.run_many("DELETE FROM vault_samples WHERE id = ?", [[id_] for id_ in ids])


def _keep_commonest(connection: Connection, team_hash: bytes, kept: int) -> None:
    ((count,),) = connection.rows("SELECT count(*) FROM vault_samples WHERE team = ?", [team_hash])
    if count > kept:
        query = "SELECT id FROM vault_samples WHERE team = ? ORDER BY seen, expires LIMIT ?"
        rarest = connection.rows(query, [team_hash, count - kept])
        delete_samples(connection, [sample_id for (sample_id,) in rarest])
