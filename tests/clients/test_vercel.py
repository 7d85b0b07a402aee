"""The Vercel AI SDK."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.clients.model import MAIL, MAIL_THE_CARD, RECEIPT, SUM_UP, SUMMARY, TASK, Model
from tests.support.proxies import EMAIL

pytestmark = [
    pytest.mark.usefixtures("redirected"),
    pytest.mark.parametrize("api", ["chat", "responses", "messages"]),
]


def run(api, stream):
    given = json.dumps({"api": api, "stream": stream, "task": TASK, "receipt": RECEIPT})
    command = ["node", Path(__file__).with_name("vercel.js"), given]
    return json.loads(subprocess.check_output(command, timeout=60))


def test_a_tool_run(provider, api, stream):
    provider.answer = Model(MAIL, SUM_UP)

    assert run(api, stream) == {"mailed": [EMAIL], "text": SUMMARY}


def test_a_refused_call_is_an_error_and_runs_no_tool(provider, api, stream):
    provider.answer = Model(MAIL_THE_CARD)

    seen = run(api, stream)

    assert seen["mailed"] == []
    assert "call to mail was withheld" in seen["error"]
