"""Where a request's tokens live: in the request alone, a session, a corpus or a chain."""
