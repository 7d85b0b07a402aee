"""Opens what Coatcheck keeps between runs: keys, vault and audit trail."""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from proxy.audit.trail import Trail
from proxy.config.loading import Config
from proxy.errors import SetupError
from proxy.storage.database import Database
from proxy.storage.schema import get_setting, put_setting
from proxy.storage.sqlite import Sqlite
from proxy.vault.keys import ROOT_VARIABLE, KeyFile, Keys
from proxy.vault.vault import Vault


@dataclass(frozen=True)
class State:
    keys: Keys
    vault: Vault
    trail: Trail
    _resources: ExitStack

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_state(config: Config, *, serving: bool = True) -> State:
    """Safe to call from several processes at once.

    Commands pass `serving=False`: they create no vault, and leave standard output to themselves.
    """
    with ExitStack() as resources:
        # Two files or pools, so that a long write to the vault delays no request's audit record.
        databases = [_database(config, name, serving) for name in ("vault.db", "audit.db")]
        for database in databases:
            resources.callback(database.close)
        keys = _matching_keys(config.data_dir, databases, serving)
        vault = Vault(databases[0], keys)
        stdout = config.audit.stdout and serving
        trail = Trail(databases[1], keys.audit, config.audit.retention, stdout)
        resources.callback(trail.close)
        return State(keys, vault, trail, resources.pop_all())


def _database(config: Config, file_name: str, create: bool) -> Database:
    if config.vault != "sqlite":
        try:
            from proxy.storage.postgres import Postgres
        except ImportError:
            raise SetupError(
                "A PostgreSQL vault needs its driver: pip install 'coatcheck[postgres]'"
            ) from None
        return Postgres(config.vault)
    path = config.data_dir / file_name
    if create:
        _make_folder(config.data_dir)
    try:
        if create:
            with suppress(FileExistsError):  # closing a file in use would drop SQLite's locks
                path.touch(0o600, exist_ok=False)
        if path.stat().st_mode & 0o077:  # restored from a backup, say
            path.chmod(0o600)
    except FileNotFoundError:
        raise _nothing_stored(str(path)) from None
    except OSError as error:
        raise SetupError(f"Cannot open {path}: {error.strerror}.") from None
    return Sqlite(path)


def _matching_keys(folder: Path, databases: list[Database], create: bool) -> Keys:
    # Read before looking for the key file: a worker starting beside this one writes the file first.
    checks = [_stored_check(database) for database in databases]
    if not create and not any(checks):
        raise _nothing_stored(databases[0].name)
    file = KeyFile(folder / "keys.json")
    if not os.environ.get(ROOT_VARIABLE, "").strip() and not file.exists():
        if any(checks):
            raise SetupError(
                f"The key of the data in {databases[0].name} is missing. Restore {file.path} from"
                f" a backup, or set {ROOT_VARIABLE} as it was set when the data was written."
            )
        _make_folder(folder)
        file.create()
    file.restrict()
    keys = Keys(file, os.environ)
    # One that is already claimed goes first, so that a wrong key claims nothing.
    for database, check in sorted(zip(databases, checks, strict=True), key=lambda p: not p[1]):
        if (check or _claim(database, keys)) != keys.check:
            raise SetupError(
                f"The key in {keys.source} is not the one that the data in {database.name} was"
                " written with. Use that key, or point Coatcheck at an empty folder or database."
            )
    return keys


def _stored_check(database: Database) -> str | None:
    with database.connection() as connection:
        return get_setting(connection, "key_check")


def _claim(database: Database, keys: Keys) -> str:
    """Ties a new database to these keys, unless another process was first. Returns its check."""
    with database.transaction("schema") as connection:
        check = get_setting(connection, "key_check") or keys.check
        put_setting(connection, "key_check", check)
    return check


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot create the data folder {folder}: {error.strerror}."
            " Set COATCHECK_DATA_DIR to a folder that this user can write."
        ) from None


def _nothing_stored(place: str) -> SetupError:
    return SetupError(
        f"Nothing is stored in {place} yet. Run `coatcheck serve` first, or use the same --config"
        " and COATCHECK_DATA_DIR as the server."
    )
