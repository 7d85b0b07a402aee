"""Re-sealing the vault under a new key, in steps that each leave it whole."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from proxy.errors import SetupError
from proxy.storage.database import Connection
from proxy.vault.keys import ROOT_VARIABLE, VAULT_VARIABLE, new_secret
from proxy.vault.sealing import DamagedRowError, SealingKey
from proxy.vault.tables import BATCH, SEALED_TABLES, Tables

_PLACES: Final = {
    "vault_entries": ("scope", "slot"),
    "vault_links": ("id", "owner"),
    "vault_samples": ("id", "team"),
}


@dataclass
class Rotation:
    """How far a rotation has come."""

    resumed: bool = False
    total: int = 0  # rows under older keys at the start
    resealed: int = 0
    damaged: int = 0  # rows that did not decrypt before and do not now
    finished: bool = False  # false if some process is still sealing with an older key


def rotate(vault: Tables, on_progress: Callable[[Rotation], None] = lambda _: None) -> Rotation:
    """With a key file, adds a key unless an earlier run did, and drops the old one at the end."""
    rotation = Rotation(resumed=_add_key(vault))
    newest, *older = vault.ring.current()
    work = [(table, key.id) for key in older if key.id != newest.id for table in SEALED_TABLES]
    for table, key_id in work:
        query = f"SELECT count(*) FROM {table} WHERE key_id = ?"
        rotation.total += vault.database.rows(query, [key_id])[0][0]
    for table, key_id in work:
        count = BATCH
        while count == BATCH:
            with vault.maintenance_step() as connection:
                count = _reseal_some(vault, connection, table, key_id, rotation)
            on_progress(rotation)
    rotation.finished = _drop_old_keys(vault)
    return rotation


def _add_key(vault: Tables) -> bool:
    """Says whether an unfinished rotation was found instead."""
    file = vault.keys.rotating_file
    if file is None:
        if len({key.id for key in vault.ring.current()}) == 1:
            raise SetupError(
                f"The vault's key comes from {ROOT_VARIABLE}, so there is no newer one. Put a new"
                f" key first in {VAULT_VARIABLE}, on every replica and here, then run this again."
                " docs/vault.md has the steps."
            )
        return False
    with vault.maintenance_step():  # writes that chose the old key have ended; no others start
        secrets = file.read()[1]
        if len(secrets) == 1:
            file.set_vault_secrets([new_secret(), *secrets])
        return len(secrets) > 1


def _reseal_some(
    vault: Tables, connection: Connection, table: str, key_id: int, rotation: Rotation
) -> int:
    first, second = _PLACES[table]
    newest = vault.ring.current()[0]
    query = f"SELECT {first}, {second}, sealed FROM {table} WHERE key_id = ? LIMIT {BATCH}"
    rows = []
    for *place, sealed in connection.rows(query, [key_id]):
        try:
            plain = vault.ring.open(key_id, sealed, b"".join(place))
            sealed = newest.reseal(plain, b"".join(place), sealed)
            rotation.resealed += 1
        except DamagedRowError:  # relabelled all the same, or the old key could never go
            rotation.damaged += 1
        rows.append([newest.id, sealed, *place])
    connection.run_many(
        f"UPDATE {table} SET key_id = ?, sealed = ? WHERE {first} = ? AND {second} = ?", rows
    )
    return len(rows)


def _drop_old_keys(vault: Tables) -> bool:
    with vault.maintenance_step() as connection:
        newest = vault.keys.vault_secrets()[0]
        if vault.key_ids_in_use(connection) - {SealingKey(newest).id}:
            return False
        if file := vault.keys.rotating_file:
            file.set_vault_secrets([newest])
    return True
