"""A streamed reply through the rewriter, without a server."""

from proxy.relay.rewriting import StreamRewriter


def rewritten(api, restorer, content_type, chunks, limit=10**6):
    """All that the client gets."""
    stream = api.stream({}, restorer, limit)
    assert stream.open(content_type, 10**6)
    rewriter, out = StreamRewriter(stream), b""
    for chunk in (*filter(None, chunks), b""):
        if not rewriter.done:
            out += rewriter.feed(chunk)
    return out
