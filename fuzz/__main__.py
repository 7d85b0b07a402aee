"""python -m fuzz TARGET [CORPUS_FOLDER] [-max_total_time=600], with atheris installed."""

import importlib
import sys

import atheris

from fuzz import TARGETS

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nTARGET is one of {', '.join(TARGETS)}.")
with atheris.instrument_imports(
    include=["fuzz", "proxy.apis", "proxy.formats", "proxy.restoring", "proxy.tokens"]
):
    target = importlib.import_module(f"fuzz.{sys.argv[1]}")
atheris.Setup([sys.argv[0], "-max_len=256", "-timeout=20", *sys.argv[2:]], target.check)
atheris.Fuzz()
