import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.databases", "tests.support.proxies", "tests.support.leaks"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=5000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in ("KEY", "VAULT_KEYS", "DATA_DIR", "CONFIG"):
        monkeypatch.delenv(f"COATCHECK_{name}", raising=False)
