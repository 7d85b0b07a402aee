"""Jobs for a worker process, which must be able to import them."""

import os
import time


def echo(data):
    print("a library's chatter")
    return data


def fail(data):
    raise ValueError(data)


def crash(data):
    os.abort()


def hang(data):
    time.sleep(600)


def take_memory(data):
    return len(bytes(8 * 1024**3))
