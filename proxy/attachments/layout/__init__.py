"""From runs on a page to text for the detectors, and back. Begin with `passages.py`."""
