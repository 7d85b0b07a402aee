"""What a worker remembers of a conversation never shows in what it sends."""

import pytest
from typer.testing import CliRunner

from proxy.cli.main import app
from tests.support.chat import user
from tests.support.proxies import EMAIL, OTHER_EMAIL, PASSWORD, eventually, keyed_teams

SESSION = {"x-coatcheck-session": "chat-1"}
HISTORY = [
    user(f"Write to {EMAIL} and try {PASSWORD}."),
    {"role": "assistant", "content": f"I wrote to {EMAIL}."},
    user("Go on."),
]


@pytest.fixture
def send(provider):
    def send(proxy, *messages, key="a-key", headers=None):
        reply = proxy.post(
            {"model": "m", "messages": [*HISTORY, *messages]}, key=key, headers=headers
        )
        assert reply.status_code == 200, reply.text
        return str(provider.last.json["messages"])

    return send


@pytest.mark.parametrize("headers", [{}, SESSION, {"x-coatcheck-corpus": "kb"}], ids=str)
def test_a_worker_that_saw_the_history_sends_what_a_new_one_does(serve, send, headers):
    warm, cold = (serve({"corpora": ["kb"]}, teams=keyed_teams("a")) for _ in range(2))
    later = user(f"password: {PASSWORD}\nCopy {OTHER_EMAIL}")
    assert PASSWORD in send(warm, headers=headers)
    assert len(warm.runtime.conversations) == 1

    sent = send(warm, later, headers=headers)

    assert sent == send(cold, later, headers=headers)
    assert not any(value in sent for value in (EMAIL, OTHER_EMAIL, PASSWORD))


def test_a_remembered_turn_is_light_work_unless_much_of_it_is_new(serve, send, monkeypatch):
    proxy, heavy = serve(), []
    queue = proxy.runtime.scheduler._queue
    add = queue.add
    monkeypatch.setattr(queue, "add", lambda job, *a, **k: heavy.append(job) or add(job, *a, **k))
    history = [user(f"Step {number} is done. " * 100) for number in range(20)]
    send(proxy, *history, user("Next."))
    assert heavy
    heavy.clear()

    send(proxy, *history, user("Next."), user("And then?"))
    assert not heavy

    send(proxy, *history, user("Here is more. " * 1000), user("And then?"))
    assert heavy


def test_callers_share_no_conversation(serve, send):
    proxy = serve(teams=keyed_teams("a", "b"))

    assert send(proxy, key="a-key") != send(proxy, key="b-key")
    assert len(proxy.runtime.conversations) == 2


def test_a_policy_edit_reaches_the_history(serve, send):
    proxy = serve("types: {email: {model: allow}}")
    assert EMAIL in send(proxy)

    (proxy.config_path.parent / "policies" / "own.yaml").write_text("extends: default\n")

    eventually(lambda: EMAIL not in send(proxy))


def test_an_erased_value_is_no_longer_known_in_the_history(serve, send):
    proxy = serve()
    proxy.post(f"password: {PASSWORD}", key="a-key", headers=SESSION)
    assert PASSWORD not in send(proxy, headers=SESSION)

    erase = ["erase", "--team", "default", "--value", PASSWORD, "--yes"]
    result = CliRunner().invoke(app, [*erase, "--config", str(proxy.config_path)])

    assert result.exit_code == 0
    assert send(proxy, headers=SESSION) == send(serve(), headers=SESSION)
    assert PASSWORD in send(proxy, headers=SESSION)
