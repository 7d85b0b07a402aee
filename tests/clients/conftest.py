"""Real clients, through the running proxy, to a recording provider. Run scripts/test-clients."""

import os

pytest_plugins = [
    "tests.support.proxies",
    "tests.support.leaks",
    "tests.clients.redirecting",
    "tests.clients.watch",
]

# Tracing would send prompts to its vendor, whatever the base URL is.
os.environ |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false"}
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or it downloads one on import
