"""python -m fuzz TARGET [CORPUS_FOLDER] [-max_total_time=600], with atheris installed."""

import importlib
import sys

import atheris

from fuzz import TARGETS

# Inputs of any length from the start: by default they stay a few bytes long for many minutes.
OPTIONS = ("-max_len=256", "-len_control=0", "-timeout=20")

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nTARGET is one of {', '.join(TARGETS)}.")
with atheris.instrument_imports(
    include=["fuzz", "proxy.apis", "proxy.formats", "proxy.restoring", "proxy.tokens"]
):
    target = importlib.import_module(f"fuzz.{sys.argv[1]}")
atheris.Setup([sys.argv[0], *OPTIONS, *sys.argv[2:]], target.check)
atheris.Fuzz()
