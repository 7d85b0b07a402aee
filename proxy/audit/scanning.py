"""Reading the trail's rows in order, with no help from an index."""

from collections.abc import Collection, Iterator
from typing import Final

from proxy.audit.chain import PAGE, Chain
from proxy.audit.filter import EXACT_FIELDS, Filter
from proxy.storage.database import Row, batches

WINDOW: Final = 20_000  # rows that one statement may search, so that none runs long
CLOCK_SKEW: Final = 3600 * 10**6  # microseconds by which replicas' clocks may disorder records

_IMPLIED: Final = ("enforce", "request", "block")  # a mode, destination and code left unwritten
_SELECT: Final = "SELECT seq, time, body FROM audit_trail WHERE time >= ? AND time < ?"


def bounds(chain: Chain, period: range, before_seq: int | None = None) -> range:
    """The numbers between which the records of a period lie."""
    low, high = chain.first_from(0) or 0, (chain.last_before(before_seq or 2**62) or 0) + 1
    if period.start > 0:
        low = _seq_at(chain, period.start - CLOCK_SKEW, low, high)
    if period.stop < 2**62:
        high = _seq_at(chain, period.stop + CLOCK_SKEW, low, high)
    return range(low, high)


def scan(chain: Chain, seqs: range, wanted: Filter, backwards: bool = False) -> Iterator[Row]:
    """The rows among these numbers that might match."""
    conditions, patterns = _narrowing(wanted)
    query = (
        f"{_SELECT} AND seq >= ? AND seq < ? {conditions}"
        f" ORDER BY seq {'DESC' if backwards else 'ASC'} LIMIT {PAGE}"
    )
    period, low, high = wanted.period(), seqs.start, seqs.stop
    while low < high:
        start = max(low, high - WINDOW) if backwards else low
        stop = high if backwards else min(high, low + WINDOW)
        rows = chain.database.rows(query, [period.start, period.stop, start, stop, *patterns])
        yield from rows
        if backwards:
            high = rows[-1][0] if len(rows) == PAGE else (chain.last_before(start) or 0) + 1
        else:
            low = rows[-1][0] + 1 if len(rows) == PAGE else chain.first_from(stop) or high


def fetch(chain: Chain, seqs: Collection[int], period: range, backwards: bool) -> Iterator[Row]:
    """The rows with these numbers that lie in the period."""
    for batch in batches(sorted(seqs, reverse=backwards), PAGE):
        with chain.database.connection() as connection:
            rows = connection.rows_among(f"{_SELECT} AND seq", [period.start, period.stop], batch)
        yield from sorted(rows, reverse=backwards)


def _narrowing(wanted: Filter) -> tuple[str, list[str]]:
    """SQL that spares parsing most of the records that cannot match."""
    texts = [getattr(wanted, name) for name in (*EXACT_FIELDS, "masked", "unread")]
    texts += [
        text for text in (wanted.mode, wanted.destination, wanted.code) if text not in _IMPLIED
    ]
    patterns = [f"%{text}%" for text in texts if _is_plain(text)]
    conditions = "AND body LIKE ? " * len(patterns)
    if _is_plain(wanted.type):
        conditions += "AND (body LIKE ? OR body LIKE ?)"
        patterns += [f"%{wanted.type}%", '%"series":%']
    return conditions, patterns


def _is_plain(text: str | None) -> bool:
    """Whether neither JSON nor LIKE would escape any of it."""
    return text is not None and text.isprintable() and not set(text) & set('"\\%')


def _seq_at(chain: Chain, moment: int, low: int, high: int) -> int:
    """Bisects for the first record written at or after the moment."""
    query = "SELECT time < ? FROM audit_trail WHERE seq >= ? ORDER BY seq LIMIT 1"
    while low < high:
        middle = (low + high) // 2
        if any(earlier for (earlier,) in chain.database.rows(query, [moment, middle])):
            low = middle + 1
        else:
            high = middle
    return low
