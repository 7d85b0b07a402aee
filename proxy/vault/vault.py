"""The vault: sealed entries that outlive a request."""

import time
from collections.abc import Sequence

from proxy.errors import SetupError
from proxy.storage.database import Connection, Database
from proxy.storage.probe import probe
from proxy.storage.schema import migrate
from proxy.vault.corpora import Corpora
from proxy.vault.keys import VAULT_VARIABLE, Keys
from proxy.vault.links import Links
from proxy.vault.logs import Logs
from proxy.vault.samples import Samples, delete_samples
from proxy.vault.tables import BATCH, SEALED_TABLES, VERSIONS, delete_some


class Vault(Logs, Corpora, Links, Samples):
    """Synchronous and thread-safe. Any failure of the database is a StorageError."""

    def __init__(self, database: Database, keys: Keys) -> None:
        super().__init__(database, keys)
        migrate(database, "vault", VERSIONS)
        with database.connection() as connection:
            held = {key.id for key in self.ring.current()}  # a rotation may retire one meanwhile
            missing = self.key_ids_in_use(connection) - held
        if missing - {key.id for key in self.ring.current()}:
            raise SetupError(
                f"The vault in {database.name} holds rows sealed with a key that is in neither"
                f" {keys.source} nor {VAULT_VARIABLE}. Put that key back; it can go once"
                " `coatcheck keys rotate` has finished."
            )

    def ping(self) -> None:
        """Raises StorageError unless a request could store an entry now."""
        probe(self.database, "probe", ("vault_scopes", *SEALED_TABLES), shared="vault")

    def sweep(self) -> None:
        """Removes expired logs, links and samples."""
        removers = {
            "vault_scopes": _remove_logs,
            "vault_links": _remove_links,
            "vault_samples": delete_samples,
        }
        for table, remove in removers.items():
            expired = f"SELECT id FROM {table} WHERE expires <= ? LIMIT 100"
            now = time.time()
            while self.database.rows(expired, [now]):
                with self.maintenance_step() as connection:
                    remove(connection, [row[0] for row in connection.rows(expired, [now])])


def _remove_logs(connection: Connection, scope_ids: Sequence[bytes]) -> None:
    budget = BATCH
    for scope_id in scope_ids:
        budget -= delete_some(connection, scope_id, budget)
        if not budget:  # half gone: a replica whose clock is behind must not take it for alive
            connection.run("UPDATE vault_scopes SET expires = 0 WHERE id = ?", [scope_id])
            return
        connection.run("DELETE FROM vault_scopes WHERE id = ?", [scope_id])


def _remove_links(connection: Connection, link_ids: Sequence[bytes]) -> None:
    connection.run_many("DELETE FROM vault_links WHERE id = ?", [[id_] for id_ in link_ids])
