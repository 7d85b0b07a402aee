"""Metrics and logs say what happened, and never to which value."""

import json
import subprocess
import sys

from proxy.apis.openai.chat import Chat
from proxy.runtime.logs import JsonFormatter
from tests.operations.checks import assert_no_value, assert_refused, total
from tests.operations.sockets import body
from tests.support import chat
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL, eventually


def metrics_after(proxy, requests):
    def counted():
        metrics = proxy.http.get("/metrics").text
        return total(metrics, "coatcheck_requests_total") == requests and metrics

    return eventually(counted)


def test_metrics_count_what_happened(serve, provider):
    proxy = serve()
    provider.answer = lambda got: chat.reply(
        got, got.tokens[0].upper() + " {{email:e_009:000000000000}}"
    )
    proxy.post(f"{EMAIL} {OTHER_EMAIL}")
    provider.answer = lambda got: chat.reply(got, calls=[chat.call("f", {"a": got.tokens[0]})])
    proxy.post(f"card {CARD}")

    metrics = metrics_after(proxy, 2)

    for name, labels, count in [
        ("requests_total", {"status": "200"}, 1),
        ("requests_total", {"status": "403"}, 1),
        ("findings_total", {"type": "email"}, 2),
        ("findings_total", {"type": "card"}, 1),
        ("denials_total", {"code": "tool_not_authorized"}, 1),
        ("errors_total", {"code": "tool_not_authorized"}, 1),
        ("restores_total", {}, 1),
        ("repairs_total", {}, 1),
        ("unresolved_tokens_total", {}, 1),
        ("added_seconds_count", {}, 2),
    ]:
        assert total(metrics, f"coatcheck_{name}", team="default", **labels) == count, name
    assert total(metrics, "coatcheck_added_seconds_sum") > 0
    assert_no_value(metrics)


def test_no_client_or_model_can_add_a_label(serve, provider):
    proxy = serve()

    def series_after(word, requests):
        provider.answer = lambda got: chat.reply(got, calls=[chat.call(word, {"a": got.tokens[0]})])
        types = {"x-coatcheck-types": json.dumps({f"custom:{word}": {"terms": ["Bluebird"]}})}
        assert proxy.post("Bluebird", key=word, headers=types).status_code == 200
        proxy.post(body(), f"/v1/{word}/{EMAIL}")
        proxy.post(body(), f"/teams/{word}/v1/chat/completions")
        proxy.http.get(f"/v1/models/{word}")
        return {line.rpartition(" ")[0] for line in metrics_after(proxy, requests).splitlines()}

    assert series_after("alpha", 4) == series_after("omega", 8)


def test_a_failure_is_logged_by_request_id_without_its_message(serve, monkeypatch, caplog):
    proxy = serve()
    monkeypatch.setattr(Chat, "read", lambda _self, sent: int(sent["messages"][0]["content"]))

    reply = proxy.post(EMAIL)

    request_id = reply.headers["x-coatcheck-request-id"]
    assert_refused(reply, 500, "internal_error", request_id)
    eventually(lambda: caplog.records[-1].msg == "request")
    lines = [JsonFormatter().format(record) for record in caplog.records]
    failure, ending = (json.loads(line) for line in lines if request_id in line)
    assert (failure["level"], failure["error"]) == ("error", "ValueError")
    assert failure["at"][-1].startswith("test_telemetry.py:")
    assert ending.items() >= {"team": "default", "status": 500, "code": "internal_error"}.items()
    assert_no_value("".join(lines))


STRAYS = """
import asyncio, logging, sys, threading, warnings
from proxy.runtime import logs
logs.configure("info")
value = sys.argv[1]

class Doomed:
    def __del__(self):
        int(value)

async def main():
    asyncio.get_running_loop().call_soon(int, value)
    await asyncio.sleep(0)

asyncio.run(main())
Doomed()
warnings.warn(value)
logging.getLogger("library").error(f"cannot read {value}")
threading.Thread(target=int, args=[value]).start()
"""


def test_what_libraries_and_threads_report_is_json_without_values():
    ran = subprocess.run([sys.executable, "-c", STRAYS, EMAIL], capture_output=True, text=True)

    assert [json.loads(line)["event"] for line in ran.stderr.splitlines()] == [
        *("asyncio", "background failure", "py.warnings", "library", "background failure")
    ]
    assert_no_value(ran.stderr)
