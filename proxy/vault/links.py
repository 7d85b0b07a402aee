"""Links: whose a provider's response, conversation, file or batch is."""

import time

from proxy.vault.tables import Tables, pack, unpack
from proxy.vault.types import Link


class Links(Tables):
    """The part of the vault that stores links."""

    def put_link(self, kind: str, name: str, link: Link, ttl: float) -> bool:
        """Stores the link, unless another team or caller holds that name. Says whether it did."""
        link_id, owner = self.hash("link", kind, name), self.hash("owner", link.team, link.caller)
        with self.writing(link_id) as (connection, key):
            sealed = key.seal(pack([link.team, link.caller, link.data]), link_id + owner)
            now = time.time()
            changed = connection.run(
                "INSERT INTO vault_links VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
                " SET owner = excluded.owner, expires = excluded.expires,"
                " key_id = excluded.key_id, sealed = excluded.sealed"
                " WHERE vault_links.owner = excluded.owner OR vault_links.expires <= ?",
                [link_id, owner, now + ttl, key.id, sealed, now],
            )
        return changed > 0

    def get_link(self, kind: str, name: str) -> Link | None:
        link_id = self.hash("link", kind, name)
        query = "SELECT owner, key_id, sealed FROM vault_links WHERE id = ? AND expires > ?"
        for owner, key_id, sealed in self.database.rows(query, [link_id, time.time()]):
            return Link(*unpack(self.ring.open(key_id, sealed, link_id + owner)))
        return None

    def delete_link(self, kind: str, name: str) -> None:
        link_id = self.hash("link", kind, name)
        with self.writing(link_id) as (connection, _):
            connection.run("DELETE FROM vault_links WHERE id = ?", [link_id])
