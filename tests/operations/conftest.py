import pytest

from tests.operations.sockets import Listener


@pytest.fixture
def listen():
    """`listen(handle)` calls `handle(socket)` on a thread for each connection to a new port."""
    listeners = []

    def start(handle):
        listeners.append(Listener(handle))
        return listeners[-1]

    yield start
    for listener in listeners:
        listener.close()
