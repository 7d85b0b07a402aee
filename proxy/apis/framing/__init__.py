"""Bytes in, messages out: how streams, files of lines and forms are cut up."""
