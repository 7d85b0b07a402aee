"""Text in, cells out: the structure of JSON, tables and other formats inside a text."""
