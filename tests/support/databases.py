"""Fixtures that run a test against both databases."""

import os
import secrets

import psycopg
import pytest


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
