"""The ways of sending a task: as it is, or through `coatcheck serve` in one token style."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from bench.fidelity.relay import Recorder, complete, relay
from bench.fidelity.tasks import Task

# Caps depend on both keys, and a small model's answer depends on the caps.
_ROOT_KEY = "coatcheck-fidelity-benchmark-fixed-key"
_CALLER_KEY = "fidelity"
_SYSTEM = "You are a helpful assistant."
# A reply's limit, in the model's own tokens, leaves every style the same room for words.
_ROOM_FOR_WORDS = 50
_ROOM_FOR_A_VALUE = {"plain": 14, "capability": 26, "short": 7}


class Arm(NamedTuple):
    style: str
    note: str  # the policy's `tokens.note`


ARMS = {
    "plain": Arm("plain", "never"),
    "capability+note": Arm("capability", "auto"),
    "capability": Arm("capability", "never"),
    "short+note": Arm("short", "auto"),
    "short": Arm("short", "never"),
}


class Answer(NamedTuple):
    task: Task
    tokens: dict[str, str]  # by value; empty for plain text
    written: str  # by the model
    delivered: str  # to the client
    cut_off: bool


def run(arm: Arm, tasks: list[Task], recorder: Recorder, model: str, parallel: int) -> list[Answer]:
    masked = arm.style != "plain"

    def ask(base_url: str, task: Task) -> Answer:
        reply = complete(base_url, _request(arm, task, model), _CALLER_KEY)
        sent, raw = recorder.recording(reply["id"])
        tokens = task.tokens_in(sent["messages"][-1]["content"]) if masked else {}
        cut_off = raw["choices"][0]["finish_reason"] == "length"
        return Answer(task, tokens, _text(raw), _text(reply), cut_off)

    with (
        relay(recorder) as upstream,
        _proxy(arm, upstream) if masked else nullcontext(upstream) as base_url,
        ThreadPoolExecutor(parallel) as pool,
    ):
        return list(pool.map(lambda task: ask(base_url, task), tasks))


def _request(arm: Arm, task: Task, model: str) -> dict[str, Any]:
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": _SYSTEM},
            {"role": "user", "content": task.prompt},
        ],
        "temperature": 0,
        "max_tokens": _ROOM_FOR_WORDS + _ROOM_FOR_A_VALUE[arm.style] * len(task.values),
    }


def _text(reply: dict[str, Any]) -> str:
    return reply["choices"][0]["message"]["content"] or ""


@contextmanager
def _proxy(arm: Arm, upstream: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "fidelity.yaml")
        policy.write_text(json.dumps({"extends": "default", "tokens": arm._asdict()}))
        command = [sys.executable, "-m", "proxy", "serve", "--port", "0"]
        command += ["--upstream", upstream, "--policy", str(policy)]
        env = os.environ | {"COATCHECK_KEY": _ROOT_KEY, "COATCHECK_DATA_DIR": folder}
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield _announced_url(process)
            finally:
                process.terminate()
                process.communicate()


def _announced_url(process: subprocess.Popen[str]) -> str:
    said = ""
    for line in process.stderr or ():
        said += line
        if match := re.search(r"OPENAI_BASE_URL=(\S+)", line):
            return match[1]
    raise OSError(f"coatcheck serve did not start:\n{said}")
