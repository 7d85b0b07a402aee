"""`openai` for Node."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.clients.model import MAIL, MAIL_THE_CARD, RECEIPT, SUM_UP, SUMMARY, TASK, Model
from tests.support import files
from tests.support.proxies import EMAIL

each_api = pytest.mark.parametrize("api", ["chat", "responses"])


def run(proxy, scenario, stream=False):
    settings = {"baseURL": f"{proxy.url}/v1", "scenario": scenario, "stream": stream}
    given = json.dumps(settings | {"task": TASK, "receipt": RECEIPT})
    command = ["node", Path(__file__).with_name("client.js"), given]
    return json.loads(subprocess.check_output(command, timeout=60))


@each_api
def test_a_tool_run(serve, provider, api, stream):
    provider.answer = Model(MAIL, SUM_UP)

    seen = run(serve(), api, stream)

    assert seen == {"mailed": [EMAIL], "text": SUMMARY, "deltas": SUMMARY if stream else ""}


@each_api
def test_a_refused_call_raises_and_runs_no_tool(serve, provider, api, stream):
    provider.answer = Model(MAIL_THE_CARD)

    assert run(serve(), api, stream) == {"mailed": [], "deltas": "", "error": "tool_not_authorized"}


def test_a_batch(serve, provider):
    provider.answer = files.Store()

    assert run(serve(), "batch")["text"] == TASK
