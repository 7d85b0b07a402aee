"""Ends the suite with a search of its logs, metrics and data files for the planted values."""

import logging

import pytest

from proxy.runtime.logs import JsonFormatter
from tests.support.proxies import PLANTED

_WRITTEN_BY_THE_PROXY = ("*.log", "*.db", "*.db-wal", "*.db-journal", "keys.json", "data/**/*")


def leaks_in(folder):
    files = {file for pattern in _WRITTEN_BY_THE_PROXY for file in folder.rglob(pattern)}
    return sorted(
        (str(file.relative_to(folder)), value)
        for file in files
        if file.is_file()
        for content in [file.read_bytes().lower()]
        for value in PLANTED
        if value.lower().encode() in content
    )


@pytest.fixture(autouse=True, scope="session")
def _no_planted_value_is_left_behind(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    handler = logging.FileHandler(folder / "in-process.log")
    handler.setFormatter(JsonFormatter())
    loggers = [logging.getLogger(name) for name in ("coatcheck", "uvicorn", "asyncio")]
    loggers[0].setLevel(logging.DEBUG)
    for logger in loggers:
        logger.addHandler(handler)
    yield
    for logger in loggers:
        logger.removeHandler(handler)
    handler.close()
    assert leaks_in(folder) == []
