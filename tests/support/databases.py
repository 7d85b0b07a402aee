"""Fixtures that run a test against both databases."""

import os
import secrets
from contextlib import ExitStack

import psycopg
import pytest

from tests.support.storage import Site


@pytest.fixture
def postgres_url():
    """A URL whose tables live in a schema of this test's own."""
    url = os.environ.get("COATCHECK_TEST_POSTGRES")
    if not url:
        pytest.skip(
            "no PostgreSQL: set COATCHECK_TEST_POSTGRES to what `scripts/postgres start` prints"
        )
    schema = f"test_{secrets.token_hex(8)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        yield f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{schema}"
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """What a config's `vault` key takes."""
    return "sqlite" if request.param == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
def site(tmp_path, database_url, monkeypatch):
    with ExitStack() as resources:
        site = Site(tmp_path, database_url, resources)
        monkeypatch.setenv("COATCHECK_DATA_DIR", str(site.data_dir))
        monkeypatch.setenv("COATCHECK_CONFIG", str(site.config_path))
        monkeypatch.delenv("COATCHECK_KEY", raising=False)
        monkeypatch.delenv("COATCHECK_VAULT_KEYS", raising=False)
        yield site
