"""Opening a vault and a trail in tests, and entries to put in them."""

import hashlib
import json
import time

import pytest

from proxy.config.loading import load_config
from proxy.runtime.state import open_state
from proxy.tokens.entry import Entry

DAY = 86400


def entry(value, id_=None, type_="email", also=()):
    digest = hashlib.sha256(value.encode("utf-8", "surrogatepass")).hexdigest()
    id_, cap = id_ or f"e_{digest[:10]}", digest[-12:]
    return Entry(value, type_, id_, cap, f"{{{{{type_}:{id_}:{cap}}}}}", frozenset({type_, *also}))


class Site:
    """A config file and a data folder. Each `open` is like one more worker."""

    def __init__(self, folder, vault, resources):
        self.data_dir = folder / "data"
        self.config_path = folder / "coatcheck.yaml"
        self._vault = vault
        self._resources = resources
        self.configure()

    def configure(self, **settings):
        self.config_path.write_text(json.dumps({"vault": self._vault, **settings}))

    def open(self, **options):
        state = open_state(load_config(self.config_path, resolve_secrets=False), **options)
        return self._resources.enter_context(state)

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.data_dir.glob("*.db*"))


only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"])


def change(database, sql, parameters=()):
    """Edits the database behind the product's back."""
    with database.transaction("test") as connection:
        assert connection.run(sql, parameters)


def count_rows(database, table):
    return database.rows(f"SELECT count(*) FROM {table}")[0][0]


def append_aged(trail, records, days):
    with pytest.MonkeyPatch.context() as patch:
        then = time.time_ns() - int(days * DAY * 10**9)
        patch.setattr(time, "time_ns", lambda: then)
        trail.append(records)
