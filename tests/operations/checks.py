import asyncio
import json

from prometheus_client.parser import text_string_to_metric_families

from tests.support import chat
from tests.support.proxies import PLANTED, eventually

_STANDING_TASKS = 4  # the server and its three chores


def _own_tasks(loop):
    """sse-starlette keeps one task for each event loop, from its first stream on."""
    return [t for t in asyncio.all_tasks(loop) if t.get_coro().__name__ != "_poll_for_shutdown"]


def assert_settles(proxy):
    """Nothing of any request is left in a proxy that runs in a thread."""
    proxy.http.close()
    runtime, loop = proxy.runtime, proxy.worker.servers[0].get_loop()
    eventually(lambda: not runtime.open and not proxy.worker.server_state.connections)
    eventually(lambda: len(_own_tasks(loop)) == _STANDING_TASKS)
    for transport in runtime.upstreams._transports.values():
        assert not transport.client.connector._acquired
    assert runtime.bodies.total == 0
    metrics = runtime.metrics.render().decode()
    assert total(metrics, "coatcheck_open_requests") == 0
    assert_no_value(metrics)


def assert_no_value(text):
    assert [value for value in PLANTED if value in text] == []


def total(metrics, name, **labels):
    families = text_string_to_metric_families(metrics)
    samples = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def error_of(text):
    """The error that is a reply's body, or the last event of a stream that never says [DONE]."""
    assert "[DONE]" not in text
    return json.loads(text.strip().rpartition("data: ")[2])["error"]


def assert_refused(reply, status, code, naming=""):
    error = error_of(reply.text)
    assert (reply.status_code, error["code"]) == (status, code)
    assert naming in error["message"]
    assert_no_value(error["message"])


def log_lines(proxy):
    """What a proxy in a process has logged after its banner, all of which must be JSON."""
    logged = proxy.log.read_text().partition("/console\n")[2]
    return [json.loads(line) for line in logged[: logged.rfind("\n")].splitlines() if line]


async def never_ending(_received):
    while True:
        yield chat.chunk({"content": "and "})
        await asyncio.sleep(0.05)
