"""What the vault and the audit trail need of a database, whichever one it is.

Statements are written once, with `?` for parameters, in SQL that SQLite and PostgreSQL share.
"""

import queue
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final, TypeVar

from proxy.errors import StorageError

Row = tuple[Any, ...]
T = TypeVar("T")

PATIENCE: Final = 5  # seconds to wait for a lock or a connection; then a 503 is the better answer
# Once a call has used up its patience, those that queued behind it have waited as long. So for a
# moment calls hardly wait at all, and a queue of any length fails together.
STALL_SECONDS: Final = 1.0
STALLED_PATIENCE: Final = 0.01
FULL_SECONDS: Final = 2.0  # for which a disk counts as full after a write has found it so
MAX_CONNECTIONS: Final = 8  # several workers must fit PostgreSQL's default limit of 100
ITEMS_PER_STATEMENT: Final = 512
QUICK_TO_REWRITE: Final = 64 * 1024 * 1024  # bytes; it holds up writes for about a second
WORTH_RELEASING: Final = 0.1  # of the space; new rows soon take up less


def batches(items: Sequence[T], size: int = ITEMS_PER_STATEMENT) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class Connection(ABC):
    """One connection, used by one thread at a time."""

    patience: float = PATIENCE

    @abstractmethod
    def wait_for_locks(self, seconds: float) -> None:
        """Sets how long each later statement waits for a lock."""

    @abstractmethod
    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    @abstractmethod
    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Returns the number of rows changed."""

    @abstractmethod
    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None: ...

    @abstractmethod
    def rows_among(self, sql: str, parameters: Sequence[object], items: Sequence[Any]) -> list[Row]:
        """Runs a query that ends with a column, for the rows where it holds one of `items`."""

    @abstractmethod
    def begin(self, exclusive: str, shared: str | None) -> None:
        """Starts a transaction that holds at least the named locks until it ends."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def is_alive(self) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...


class Database(ABC):
    """A thread-safe pool. A connection that fails is dropped, so the next call starts afresh."""

    driver_errors: tuple[type[Exception], ...]
    serial_writes: bool  # whether a statement that writes runs alone, even outside a transaction
    column_types: Mapping[str, str]  # for the two that the databases name differently

    def __init__(self, name: str) -> None:
        self.name = name  # for messages: it holds no password
        self._idle: list[Connection] = []
        self._permits: queue.SimpleQueue[None] = queue.SimpleQueue()  # cheaper than a Semaphore
        for _ in range(MAX_CONNECTIONS):
            self._permits.put(None)
        self._closed = False
        self._stalled_until = 0.0
        self._full_until = 0.0

    @abstractmethod
    def _connect(self) -> Connection: ...

    @abstractmethod
    def _cause(self, error: Exception) -> str:
        """Why the driver failed, without the data or credentials that its message may quote."""

    @abstractmethod
    def _note_failure(self, error: Exception) -> None:
        """Remembers a timeout or a full disk, which bear on the next calls."""

    @abstractmethod
    def size(self, tables: Iterable[str]) -> int:
        """The bytes that these tables take on disk, with the space of their deleted rows."""

    @abstractmethod
    def release_space(self, tables: Iterable[str], share_removed: float) -> None:
        """After rows were deleted, gives back as much space as it can while requests go on."""

    @abstractmethod
    def rewrite(self, tables: Iterable[str]) -> None:
        """Gives back all the space of deleted rows. Writes wait meanwhile."""

    @abstractmethod
    def scrub(self, tables: Iterable[str]) -> None:
        """Clears what deleted rows left behind in the database's files, as far as it can."""

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() < self._stalled_until

    @property
    def is_full(self) -> bool:
        return time.monotonic() < self._full_until

    @contextmanager
    def connection(self, patience: float | None = None) -> Iterator[Connection]:
        """For reading: each statement sees what was committed before it."""
        connection = self._take(patience)
        try:
            yield connection
        except BaseException as error:
            self._drop(connection, error)
            raise
        self._give_back(connection)

    @contextmanager
    def transaction(
        self, exclusive: str, shared: str | None = None, patience: float | None = None
    ) -> Iterator[Connection]:
        """For writing: all or nothing, and alone among the transactions that name `exclusive`."""
        connection = self._take(patience)
        try:
            connection.begin(exclusive, shared)
            yield connection
            connection.run("COMMIT")
        except BaseException as error:
            self._drop(connection, error, is_telling=patience is None)
            raise
        self._stalled_until = 0.0
        self._give_back(connection)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        with self.connection() as connection:
            return connection.rows(sql, parameters)

    def close(self) -> None:
        self._closed = True
        while connection := self._pop_idle():
            connection.close()

    def failure(self, cause: str) -> StorageError:
        return StorageError(f"The database ({self.name}) cannot be used: {cause}.")

    def _take(self, patience: float | None = None) -> Connection:
        if self._closed:
            raise self.failure("it has been closed")
        try:
            self._permits.get(timeout=PATIENCE)
        except queue.Empty:
            raise self.failure("every connection is busy") from None
        patience = patience or (STALLED_PATIENCE if self.is_stalled else PATIENCE)
        connection = None
        try:
            connection = self._idle_or_new()
            if connection.patience != patience:
                connection.wait_for_locks(patience)
                connection.patience = patience
        except BaseException as error:
            self._drop(connection, error)
            raise
        return connection

    def _idle_or_new(self) -> Connection:
        while connection := self._pop_idle():
            if connection.is_alive():
                return connection
            connection.close()
        return self._connect()

    def _stall(self) -> None:
        self._stalled_until = time.monotonic() + STALL_SECONDS

    def _found_full(self) -> None:
        self._full_until = time.monotonic() + FULL_SECONDS

    def _pop_idle(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _give_back(self, connection: Connection) -> None:
        self._idle.append(connection)
        self._permits.put(None)
        if self._closed:
            self.close()

    def _drop(
        self, connection: Connection | None, error: BaseException, is_telling: bool = True
    ) -> None:
        """A failure under a caller's own, shorter patience is not telling of the database."""
        self._permits.put(None)
        if connection:
            connection.close()  # which rolls back
        if isinstance(error, self.driver_errors):
            if is_telling:
                self._note_failure(error)
            raise self.failure(self._cause(error)) from None
