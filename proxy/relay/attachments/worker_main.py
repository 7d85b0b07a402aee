"""A worker process: runs one job after another, until its input is closed."""

import os
import pickle
import sys
from contextlib import suppress
from typing import Any, BinaryIO, Final

from proxy.attachments.limits import TOO_HEAVY, UnreadableError

LENGTH_BYTES: Final = 8
_MEMORY: Final = 4 * 1024**3  # of address space; OCR of a 5K screenshot takes about half


def framed(message: object) -> tuple[bytes, bytes]:
    """A message's length and its bytes."""
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(content).to_bytes(LENGTH_BYTES), content


def _serve(jobs: BinaryIO, results: BinaryIO) -> None:
    data = b""  # the last job's file, which is not sent again for each of its pages
    while length := jobs.read(LENGTH_BYTES):
        function, new_data, arguments = pickle.loads(jobs.read(int.from_bytes(length)))
        data = data if new_data is None else new_data
        results.writelines(framed(_outcome(function, data, arguments)))
        results.flush()


def _outcome(function: Any, data: bytes, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(data, *arguments)
    except UnreadableError as error:
        return error
    except MemoryError:
        return UnreadableError(TOO_HEAVY)
    except Exception as error:  # its message could quote the file
        return UnreadableError(f"it is damaged (reading it failed with {type(error).__name__})")


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        os.nice(10)  # workers can fill every core, and must leave the server its share
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash leaves no values on disk
        with suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))


if __name__ == "__main__":
    _limit_resources()
    own_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not end up among the results
    _serve(sys.stdin.buffer, own_output)
