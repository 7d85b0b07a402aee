"""Fuzz targets. Each has a `check(data)` that raises if these bytes break one of its properties."""

TARGETS = ("sse", "tokens", "embedded", "formats", "readers")
