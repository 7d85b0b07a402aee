"""How well and how fast files are masked. Run `python -m bench.attachments --help`."""
