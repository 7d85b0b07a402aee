"""Versioned tables, and the few named settings that are stored beside them."""

from collections.abc import Callable, Sequence

from proxy.errors import SetupError
from proxy.storage.database import Connection, Database


def get_setting(connection: Connection, name: str) -> str | None:
    if not connection.has_table("coatcheck_meta"):
        return None
    rows = connection.rows("SELECT value FROM coatcheck_meta WHERE name = ?", [name])
    return str(rows[0][0]) if rows else None


def put_setting(connection: Connection, name: str, value: str) -> None:
    if not connection.has_table("coatcheck_meta"):
        connection.run("CREATE TABLE coatcheck_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
    connection.run(
        "INSERT INTO coatcheck_meta VALUES (?, ?)"
        " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        [name, value],
    )


def migrate(
    database: Database,
    part: str,
    versions: Sequence[str],
    fill: Callable[[Connection], None] | None = None,
) -> None:
    """Brings a part's tables up to date. `versions[n]` is the SQL that leads from n to n + 1.

    `fill` writes the first rows of new tables, in the transaction that creates them.
    """
    setting = f"{part}_schema"
    with database.connection() as connection:
        if get_setting(connection, setting) == str(len(versions)):
            return
    with database.transaction("schema") as connection:
        found = int(get_setting(connection, setting) or 0)
        if found > len(versions):
            raise SetupError(
                f"The {part} tables in {database.name} have format {found}, and this release reads"
                f" up to {len(versions)}. Upgrade Coatcheck."
            )
        for script in versions[found:]:
            for name, column_type in database.column_types.items():
                script = script.replace(name, column_type)
            for statement in script.split(";"):
                connection.run(statement)
        if fill and not found:
            fill(connection)
        put_setting(connection, setting, str(len(versions)))
