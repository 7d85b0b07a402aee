"""Text from pixels. Only `models.py` needs the extra `ocr`."""
