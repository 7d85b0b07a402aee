"""Holds a file that arrives before its `purpose`, under a key that never leaves memory."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from proxy.errors import RefusalError

_IN_MEMORY = 4 * 1024 * 1024
_PIECE = 64 * 1024


class Spool:
    def __init__(self) -> None:
        cipher = Cipher(algorithms.AES(secrets.token_bytes(32)), modes.CTR(bytes(16)))
        self._encryptor, self._decryptor = cipher.encryptor(), cipher.decryptor()
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def write(self, data: bytes) -> None:
        with _needing_room():
            self._file.write(self._encryptor.update(data))

    def pieces(self) -> Iterator[bytes]:
        with _needing_room():
            self._file.seek(0)
            while piece := self._file.read(_PIECE):
                yield self._decryptor.update(piece)

    def close(self) -> None:
        self._file.close()


@contextmanager
def _needing_room() -> Iterator[None]:
    try:
        yield
    except OSError:
        problem = "The temporary folder cannot hold this upload. Send `purpose` before `file`."
        raise RefusalError("request_too_large", problem) from None
