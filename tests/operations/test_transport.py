"""TLS towards clients, and a private CA or a corporate proxy towards the provider."""

import base64
import socket
import ssl

import httpx2
import pytest

from proxy.config.loading import Tls, Upstream
from proxy.errors import SetupError
from proxy.relay.connecting import trust_of
from proxy.server.worker import check_tls
from tests.operations.checks import assert_no_value, assert_refused, assert_settles
from tests.operations.sockets import body, join, read_request
from tests.support import chat
from tests.support.provider import Provider
from tests.support.proxies import EMAIL, PASSWORD


@pytest.fixture
def private(pki):
    """A provider whose certificate comes from the private CA."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pki / "cert.pem", pki / "key.pem")
    provider = Provider(chat.echo, context)
    yield provider
    provider.close()


@pytest.fixture(params=["https", "http"])
def gateway(request, listen, pki):
    """A corporate proxy that leads to one provider: (provider, `upstreams` for a login, seen)."""
    provider = request.getfixturevalue("private" if request.param == "https" else "provider")
    login = base64.b64encode(f"ops:{PASSWORD}".encode())
    seen = []

    def handle(client):
        seen.append(first := read_request(client))
        if login not in first:
            client.sendall(b"HTTP/1.1 407 Log in\r\ncontent-length: 0\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", provider.port)) as onward:
            if first.startswith(b"CONNECT"):
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                onward.sendall(first)
            join(client, onward)

    def upstreams(user):
        through = f"http://{user}:{PASSWORD}@127.0.0.1:{port}"
        return {"main": {"url": provider.url, "ca_file": str(pki / "ca.pem"), "proxy": through}}

    port = listen(handle).port
    return provider, upstreams, seen


@pytest.mark.parametrize("connection", ["keep-alive", "close"])
def test_serving_tls(serve, pki, stream, connection, caplog):
    proxy = serve(tls={"cert": str(pki / "cert.pem"), "key": str(pki / "key.pem")})
    url = proxy.url.replace("http:", "https:") + "/v1/chat/completions"

    with httpx2.Client(verify=ssl.create_default_context(cafile=pki / "ca.pem")) as client:
        reply = client.post(url, content=body(stream=stream), headers={"connection": connection})

    assert EMAIL in reply.text
    with pytest.raises(httpx2.TransportError):
        proxy.post(body())
    assert_settles(proxy)
    assert "ERROR" not in caplog.text


def test_files_that_are_not_what_they_should_be_are_named(pki):
    with pytest.raises(SetupError, match=r"tls: cannot load .*ca\.pem"):
        check_tls(Tls(pki / "ca.pem", pki / "key.pem"))
    with pytest.raises(SetupError, match=r"upstreams\.main\.ca_file"):
        trust_of(Upstream("main", "https://127.0.0.1/v1", ca_file=pki / "key.pem"))


def test_a_private_ca_is_trusted_only_by_config(private, serve, pki):
    untrusting = serve(upstreams={"main": {"url": private.url}})
    trusting = serve(upstreams={"main": {"url": private.url, "ca_file": str(pki / "ca.pem")}})

    assert_refused(untrusting.post(body()), 502, "upstream_failed", "ca_file")
    assert private.received == []
    assert EMAIL in trusting.post(body()).text


def test_a_corporate_proxy_carries_the_call(gateway, serve):
    provider, upstreams, seen = gateway

    assert EMAIL in serve(upstreams=upstreams("ops")).post(body()).text

    start = "CONNECT 127.0.0.1" if provider.url.startswith("https") else f"POST {provider.url}"
    assert seen[0].decode().startswith(start)
    assert_no_value(seen[0].decode() + provider.last.text)


def test_a_corporate_proxys_refusal_is_named_without_its_password(gateway, serve):
    provider, upstreams, _ = gateway

    reply = serve(upstreams=upstreams("stranger")).post(body())

    assert_refused(reply, 502, "upstream_failed", "`proxy` that answered 407")
    assert provider.received == []
