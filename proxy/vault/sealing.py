"""AES-GCM for rows: sealed with the newest key, opened with any, and bound to their place."""

import os
from typing import Final

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from proxy.errors import SetupError, StorageError
from proxy.vault.keys import VAULT_VARIABLE, Keys, derive

_FORMAT: Final = b"\x01"
HEADER_SIZE: Final = 13  # the format and a random nonce


class DamagedRowError(StorageError):
    """A sealed row fails its check."""

    def __init__(self) -> None:
        super().__init__("A vault row does not decrypt: it was altered or moved.")


class SealingKey:
    """One key, with the id by which rows name it."""

    def __init__(self, secret: str) -> None:
        self.id = int.from_bytes(derive(secret, "vault-id")[:7])
        self._cipher = AESGCM(derive(secret, "vault"))

    def seal(self, plain: bytes, place: bytes) -> bytes:
        nonce = os.urandom(HEADER_SIZE - 1)
        return _FORMAT + nonce + self._cipher.encrypt(nonce, plain, place)

    def reseal(self, plain: bytes, place: bytes, old_seal: bytes) -> bytes:
        """For a row under an older key. Its nonce is new to this key, and workers know it by it."""
        header = old_seal[:HEADER_SIZE]
        return header + self._cipher.encrypt(header[1:], plain, place)

    def open(self, sealed: bytes, place: bytes) -> bytes:
        try:
            if sealed[:1] == _FORMAT:
                return self._cipher.decrypt(sealed[1:HEADER_SIZE], sealed[HEADER_SIZE:], place)
        except (InvalidTag, ValueError, TypeError):
            pass
        raise DamagedRowError


class KeyRing:
    """Follows the key file. A key once seen is kept, for rows read just before it was retired."""

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._by_secret: dict[str, SealingKey] = {}
        self._by_id: dict[int, SealingKey] = {}

    def current(self) -> list[SealingKey]:
        """The keys as they are now, with the one that seals first."""
        try:
            secrets = self._keys.vault_secrets()
        except SetupError as error:
            raise StorageError(str(error)) from None
        for secret in secrets:
            if secret not in self._by_secret:
                key = SealingKey(secret)
                self._by_id[key.id] = key
                self._by_secret[secret] = key
        return [self._by_secret[secret] for secret in secrets]

    def open(self, key_id: int, sealed: bytes, place: bytes) -> bytes:
        if key_id not in self._by_id and all(key.id != key_id for key in self.current()):
            raise StorageError(
                f"A vault row is sealed with a key that this process lacks. Check {VAULT_VARIABLE}."
            )
        return self._by_id[key_id].open(sealed, place)
