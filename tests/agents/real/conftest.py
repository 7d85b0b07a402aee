"""The real agents, under `coatcheck run`, against a scripted provider. Run scripts/test-agents."""

pytest_plugins = ["tests.support.proxies", "tests.agents.real.machine"]
