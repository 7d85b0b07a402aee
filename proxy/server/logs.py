"""JSON logs on standard error. An exception's message may quote a value, so it is left out."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import PurePath

_logger = logging.getLogger("coatcheck")


def log(level: int, event: str, *, error: BaseException | None = None, **fields: object) -> None:
    _logger.log(level, event, exc_info=error, extra={"fields": fields})


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # Libraries put what they were given in a message's arguments or its later lines.
            "event": record.msg.partition("\n")[0] if isinstance(record.msg, str) else record.name,
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["at"] = [f"{PurePath(frame.filename).name}:{frame.lineno}" for frame in frames]
        return json.dumps(line)


def configure(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    _logger.setLevel(level.upper())
