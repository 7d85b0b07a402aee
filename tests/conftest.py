import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.support.certificates",
    "tests.support.databases",
    "tests.support.proxies",
    "tests.support.leaks",
]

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

# AWS's and Google's SDKs ask a cloud's metadata address for credentials when they find none.
for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_", "GEMINI_"))]:
    del os.environ[name]
os.environ |= {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}
os.environ |= dict.fromkeys(("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"), os.devnull)


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in ("KEY", "VAULT_KEYS", "DATA_DIR", "CONFIG", "AWS_INSTANCE_ROLE"):
        monkeypatch.delenv(f"COATCHECK_{name}", raising=False)
