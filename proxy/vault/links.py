"""Links: whose a provider's response, conversation, file or batch is."""

import time
from collections.abc import Sequence

from proxy.vault.tables import Tables, pack, unpack
from proxy.vault.types import Link

_PUT = (
    "INSERT INTO vault_links VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
    " SET owner = excluded.owner, expires = excluded.expires,"
    " key_id = excluded.key_id, sealed = excluded.sealed"
    " WHERE vault_links.owner = excluded.owner OR vault_links.expires <= ?"
)


class Links(Tables):
    """The part of the vault that stores links."""

    def put_link(self, kind: str, name: str, link: Link, ttl: float) -> bool:
        """Stores the link, unless another team or caller holds that name. Says whether it did."""
        return self.put_links(kind, [name], link, ttl) > 0

    def put_links(self, kind: str, names: Sequence[str], link: Link, ttl: float) -> int:
        """The same link under several names, in one transaction. Returns how many were stored."""
        # In one order, so that two transactions never wait for each other's rows.
        link_ids = sorted(self.hash("link", kind, name) for name in names)
        owner, plain = (
            self.hash("owner", link.team, link.caller),
            pack([link.team, link.caller, link.data]),
        )
        with self.writing(link_ids[0]) as (connection, key):
            now = time.time()
            return sum(
                connection.run(
                    _PUT, [link_id, owner, now + ttl, key.id, key.seal(plain, link_id + owner), now]
                )
                for link_id in link_ids
            )

    def held_links(self, kind: str, names: Sequence[str]) -> set[str]:
        """Those of the names that have a link."""
        by_id = {self.hash("link", kind, name): name for name in names}
        query = "SELECT id FROM vault_links WHERE expires > ? AND id"
        with self.database.connection() as connection:
            rows = connection.rows_among(query, [time.time()], list(by_id))
        return {by_id[bytes(link_id)] for (link_id,) in rows}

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
