"""Turns a fuzzer's bytes into texts and JSON values, so that a small change to one stays small."""

CUT = 0xFF


def pieces(data, words):
    """ASCII stands for itself, CUT starts a new piece, and any other byte picks one of `words`."""
    return [
        "".join(chr(byte) if byte < 128 else words[(byte - 128) % len(words)] for byte in piece)
        for piece in data.split(bytes([CUT]))
    ]


class Choices:
    """Reads bytes as decisions. Once they run out, the first option is always taken."""

    def __init__(self, data, words):
        self._bytes = iter(data)
        self._words = words

    def below(self, count):
        return next(self._bytes, 0) % count

    def among(self, options):
        return options[self.below(len(options))]

    def text(self):
        return "".join(pieces(bytes(self.below(256) for _ in range(self.below(6))), self._words))

    def some(self, make):
        return [make() for _ in range(self.below(4))]
