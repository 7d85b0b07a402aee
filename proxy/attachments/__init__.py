"""Reads the text in a file, and builds a new file once that text is masked.

A file is never edited. Office files and mail become text. A picture or a PDF page becomes pixels
plus `Run`s of text with their places, and is painted over where masking replaced something.

The functions that parse a file take its bytes first and depend on no earlier call, so that
`proxy.relay.attachments` can run each call as a job in a worker process.
"""
