"""Peers that misbehave below the level that an HTTP library allows."""

import http.client
import json
import re
import select
import socket
import struct
import threading
from contextlib import closing, suppress
from urllib.parse import urlsplit

from tests.support import chat
from tests.support.proxies import EMAIL

PATIENCE = 30


class Listener:
    def __init__(self, handle):
        self.connections = []
        self.handlers = []
        self._handle = handle
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self._thread = threading.Thread(target=self._accept)
        self._thread.start()

    def _accept(self):
        with suppress(OSError):
            while True:
                self.connections.append(self._socket.accept()[0])
                self.handlers.append(threading.Thread(target=self._run, args=self.connections[-1:]))
                self.handlers[-1].start()

    def _run(self, connection):
        with connection, suppress(OSError):
            self._handle(connection)

    @property
    def busy(self):
        return any(handler.is_alive() for handler in self.handlers)

    def cut(self):
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._socket.close()
        self.cut()
        for handler in self.handlers:
            handler.join()


def read_request(connection):
    data = b""
    while b"\r\n\r\n" not in data or len(data.partition(b"\r\n\r\n")[2]) < _declared(data):
        if not (more := connection.recv(65536)):
            raise ConnectionError
        data += more
    return data


def _declared(data):
    match = re.search(rb"(?i)\r\ncontent-length: (\d+)", data)
    return int(match[1]) if match else 0


def read_to_end(connection):
    data = b""
    with suppress(ConnectionError):
        while more := connection.recv(65536):
            data += more
    return data


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def join(one, other):
    """Carry bytes both ways until either side ends."""
    while True:
        for ready in select.select([one, other], [], [])[0]:
            if not (data := ready.recv(65536)):
                return
            (other if ready is one else one).sendall(data)


def chunked(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def body(text=f"mail {EMAIL}", **more):
    return json.dumps({"model": "m", "messages": [chat.user(text)], **more}).encode()


def head(size, path="/v1/chat/completions"):
    return f"POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {size}\r\n\r\n".encode()


def connect(proxy, data=b""):
    connection = socket.create_connection(("127.0.0.1", urlsplit(proxy.url).port), PATIENCE)
    connection.sendall(data)
    return connection


def request(proxy, content):
    return connect(proxy, head(len(content)) + content)


def response(connection):
    """Its status and headers have been read."""
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return closing(reply)
