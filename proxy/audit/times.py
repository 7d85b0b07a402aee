"""Times as people type them in a query."""

import re
from datetime import UTC, datetime, timedelta
from typing import Final

_UNITS: Final = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AGE: Final = re.compile(r"(\d+(?:\.\d+)?) ?([smhdw]|(?:sec|second|min|minute|hour|day|week)s?)")


def parse_time(text: str) -> datetime:
    """An age such as `24h`, or an ISO 8601 date or time, in UTC unless it names a zone."""
    try:
        if age := _AGE.fullmatch(text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[age[2][0]]: float(age[1])})
        moment = datetime.fromisoformat(text.strip().upper())
    except (ValueError, OverflowError):
        raise ValueError(
            "expected an age such as 30m, 24h or 7d, or a time such as 2026-03-01T09:00"
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
