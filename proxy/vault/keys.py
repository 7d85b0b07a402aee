"""Where the keys come from: a file in the data folder, or the environment."""

import json
import os
import secrets
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from proxy.errors import SetupError

ROOT_VARIABLE: Final = "COATCHECK_KEY"
VAULT_VARIABLE: Final = "COATCHECK_VAULT_KEYS"
MIN_SECRET_LENGTH: Final = 32  # nothing stretches a secret, so it must not be a password
FILE_VERSION: Final = 1


def derive(secret: str, purpose: str) -> bytes:
    hkdf = HKDF(SHA256(), length=32, salt=None, info=f"coatcheck/1/{purpose}".encode())
    return hkdf.derive(secret.encode("utf-8", "surrogatepass"))


def new_secret() -> str:
    return secrets.token_hex(32)


class KeyFile:
    """`keys.json`: the root secret, and the vault's secrets with the newest first."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def exists(self) -> bool:
        return os.path.lexists(self.path)  # unlike Path.exists, it never raises

    def restrict(self) -> None:
        """For a copy restored from a backup. A read-only mount stays as it is."""
        with suppress(OSError):
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(0o600)

    def read(self) -> tuple[str, list[str]]:
        try:
            stored = json.loads(self.path.read_text("utf-8-sig"))
        except OSError as error:
            raise SetupError(f"Cannot read {self.path}: {error.strerror}.") from None
        except ValueError:
            stored = None
        match stored:
            case {"version": int(version)} if version > FILE_VERSION:
                raise SetupError(f"{self.path} is from a later release. Upgrade Coatcheck.")
            case {"root": str(root), "vault": [_, *_] as vault} if all(
                isinstance(secret, str) for secret in vault
            ):
                return root, list(vault)
        raise SetupError(f"{self.path} is damaged. Restore it from a backup.")

    def create(self) -> None:
        """Of several workers that try at once, the first wins."""
        self._write(new_secret(), [new_secret()], replace=False)

    def set_vault_secrets(self, vault: Sequence[str]) -> None:
        self._write(self.read()[0], vault, replace=True)

    def _write(self, root: str, vault: Sequence[str], *, replace: bool) -> None:
        text = json.dumps({"version": FILE_VERSION, "root": root, "vault": vault}, indent=2)
        folder = self.path.parent
        try:
            with tempfile.TemporaryDirectory(dir=folder, prefix=".keys-") as scratch:
                draft = Path(scratch, self.path.name)
                draft.touch(0o600)
                draft.write_text(text + "\n")
                _flush(draft)
                if replace:
                    _copy_owner(self.path, draft)
                    draft.replace(self.path)
                else:
                    self.path.hardlink_to(draft)
            _flush(folder)
        except FileExistsError:
            return
        except OSError as error:
            raise SetupError(f"Cannot write {self.path}: {error.strerror}.") from None


class Keys:
    """A key for each purpose, so that the vault's can change while tokens and hashes stay."""

    def __init__(self, file: KeyFile, environment: Mapping[str, str]) -> None:
        root = environment.get(ROOT_VARIABLE, "").strip()
        listed = environment.get(VAULT_VARIABLE, "").replace(",", " ").split()
        self._listed = [_long_enough(secret, VAULT_VARIABLE) for secret in listed]
        self._root = _long_enough(root, ROOT_VARIABLE) if root else file.read()[0]
        self._file = None if root else file
        self.source = ROOT_VARIABLE if root else str(file.path)
        self.cap = derive(self._root, "cap")
        self.audit = derive(self._root, "audit")
        self.lookup = derive(self._root, "lookup")
        self.check = derive(self._root, "check").hex()  # stored, to recognise the root by

    @property
    def rotating_file(self) -> KeyFile | None:
        """The file that decides which key seals, unless the environment does."""
        return None if self._listed else self._file

    def vault_secrets(self) -> list[str]:
        """As they are now, with the one that seals first."""
        return self._listed + (self._file.read()[1] if self._file else [self._root])


def _long_enough(secret: str, variable: str) -> str:
    if len(secret) < MIN_SECRET_LENGTH:
        raise SetupError(
            f"A key in {variable} must have at least {MIN_SECRET_LENGTH} characters."
            " Make one with `openssl rand -hex 32`."
        )
    return secret


def _copy_owner(source: Path, target: Path) -> None:
    """A rotation run with sudo must leave the file readable by the server's user."""
    owner = source.stat()
    if owner.st_uid != target.stat().st_uid:
        os.chown(target, owner.st_uid, owner.st_gid)


def _flush(path: Path) -> None:
    """A key must be on the disk before anything is sealed with it."""
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
