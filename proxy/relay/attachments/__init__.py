"""The pipeline's step for attachments. Begin with `step.py`.

`reader.py` and the readings that it chooses from are imported when the first file arrives, so that
a proxy that sees none loads no parser.
"""
