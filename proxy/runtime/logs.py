"""JSON logs on standard error. An exception's message may quote a value, so it is left out."""

import json
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from pathlib import PurePath

_logger = logging.getLogger("coatcheck")


def log(level: int, event: str, *, error: BaseException | None = None, **fields: object) -> None:
    if _logger.isEnabledFor(level):
        # `Logger.log` would also search the stack for a caller, which no line shows.
        raised = (type(error), error, error.__traceback__) if error else None
        record = logging.LogRecord(_logger.name, level, "", 0, event, None, raised)
        record.fields = {"event": event, **fields}
        _logger.handle(record)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            **(getattr(record, "fields", None) or _origin(record)),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["at"] = [f"{PurePath(frame.filename).name}:{frame.lineno}" for frame in frames]
        return json.dumps(line)


def _origin(record: logging.LogRecord) -> dict[str, object]:
    """A library's message may quote what it was given, so only where it arose is told."""
    return {"event": record.name, "source": f"{record.filename}:{record.lineno}"}


def configure(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    _logger.setLevel(level.upper())
    # Left to themselves, each of these prints exceptions in full.
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    sys.unraisablehook = threading.excepthook = _log_stray


def _log_stray(stray: "sys.UnraisableHookArgs | threading.ExceptHookArgs") -> None:
    log(logging.ERROR, "background failure", error=stray.exc_value)
