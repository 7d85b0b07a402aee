"""The `formats` target without its masking, which takes most of the time. They share a corpus."""

from fuzz.formats import check_readers as check

__all__ = ["check"]
