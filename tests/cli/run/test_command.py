"""`coatcheck run` as a process: the command's streams, signals and exit code, and the summary."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.support import chat
from tests.support.provider import TOKEN
from tests.support.proxies import EMAIL, PASSWORD, eventually

# Sends its arguments as prompts, each with a new key and the other base URL. Prints the replies.
APP = """
import json, os, sys, urllib.request
for number, text in enumerate(sys.argv[1:]):
    body = {"model": "m", "messages": [{"role": "user", "content": text}]}
    url = os.environ[("OPENAI_BASE_URL", "OPENAI_API_BASE")[number % 2]] + "/chat/completions"
    headers = {"authorization": f"Bearer key-{number}"}
    reply = urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers))
    print(json.dumps(json.load(reply)["choices"][0]["message"]))
sys.exit(7)
"""
# Prints the name of each signal that it gets, and ends at SIGTERM.
LISTENER = """
import os, signal
wanted = {signal.SIGINT, signal.SIGHUP, signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", os.isatty(0), os.environ["OPENAI_BASE_URL"], flush=True)
while True:
    print(signal.sigwait(wanted).name, flush=True)
"""


@pytest.fixture
def start(tmp_path, provider):
    """The provider is named only by the variables that an app would have had set."""
    environment = {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "HOME": str(tmp_path),
        "COATCHECK_DATA_DIR": str(tmp_path / "data"),
        "OPENAI_BASE_URL": provider.url,
        "OPENAI_API_BASE": f"{provider.url}/other",
    }

    def started(*words, **options):
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "proxy", "run", *words]
        return subprocess.Popen(command, env=environment, start_new_session=True, **piped | options)

    return started


def is_listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def test_a_run_is_one_session_and_ends_with_a_summary(start, provider):
    def answer(received):
        if len(provider.received) < 3:
            return chat.echo(received)
        command = {"command": f"echo {provider.received[0].token('secret')}"}
        return chat.reply(received, None, [chat.call("Bash", command)])

    provider.answer = answer
    prompts = (f"DB_PASSWORD={PASSWORD}, ask {EMAIL}", f"Is {PASSWORD} good, {EMAIL}?", PASSWORD)

    with start(sys.executable, "-c", APP, *prompts) as run:
        output, summary = run.communicate(timeout=60)

    first, second, refused = map(json.loads, output.splitlines())
    assert (run.returncode, first["content"], second["content"]) == (7, *prompts[:2])
    assert "withheld" in refused["content"] and not refused.get("tool_calls")
    assert ["/other/" in each.path for each in provider.received] == [False, True, False]
    sent = [each.json["messages"][-1]["content"] for each in provider.received]
    assert TOKEN.findall(sent[0]) == TOKEN.findall(sent[1])
    assert PASSWORD not in str(sent) + summary
    assert summary.startswith("Coatcheck: 3 requests in run-")
    assert "  Hidden: 1 email, 1 secret\n  Refused: 1 secret for Bash" in summary


def test_signals_reach_the_command_and_the_proxy_ends_with_it(start):
    with start("--", sys.executable, "-c", LISTENER) as run:
        url = run.stdout.readline().split()[-1]
        for sent in (signal.SIGINT, signal.SIGHUP):
            run.send_signal(sent)
            assert run.stdout.readline() == f"{sent.name}\n"
        assert is_listening(url)
        run.terminate()
        _, summary = run.communicate(timeout=60)

    assert (run.returncode, is_listening(url)) == (128 + signal.SIGTERM, False)
    assert "no request came through the proxy" in summary


def test_the_command_has_the_terminal_and_gets_ctrl_c_once(start):
    keyboard, terminal = pty.openpty()
    name = os.ttyname(terminal)

    def take_terminal():
        os.close(os.open(name, os.O_RDWR))

    with start(
        "--", sys.executable, "-c", LISTENER, stdin=terminal, preexec_fn=take_terminal
    ) as run:
        _, has_terminal, url = run.stdout.readline().split()
        os.write(keyboard, b"\x03")
        seen = [run.stdout.readline()]
        run.send_signal(signal.SIGUSR1)  # passed on after any second SIGINT would have been
        seen.append(run.stdout.readline())
        survived = is_listening(url)
        os.killpg(run.pid, signal.SIGKILL)
    os.close(keyboard)
    os.close(terminal)

    assert (has_terminal, seen, survived) == ("True", ["SIGINT\n", "SIGUSR1\n"], True)
    eventually(lambda: not is_listening(url))  # the proxy does not outlive a killed run


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (("--policy", "nowhere", "--", sys.executable, "-V"), 1, "nowhere"),
        (("--", "/no/such/program"), 127, "Cannot run /no/such/program"),
    ],
)
def test_what_cannot_start_says_why(start, words, code, message):
    with start(*words) as run:
        output, errors = run.communicate(timeout=60)

    assert (run.returncode, output, message in errors) == (code, "", True)
