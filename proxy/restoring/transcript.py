"""A reply's texts as the provider wrote them, before anything was restored."""

from typing import Any

from proxy.apis import jsonio
from proxy.apis.base import TextChannel

_MOST_TEXTS = 500  # of one reply; a web search gives a few dozen
_ARGUMENTS = (
    "input",
    "args",
    "arguments",
    "response",
    "json",
)  # which a request's reader takes whole
_OPAQUE = ("type", "id", "status", "signature", "thoughtSignature", "toolUseId")


class Transcript:
    """Collects them, so that they can be recognised when the client sends them back."""

    def __init__(self) -> None:
        self.has_tools = False  # the reply calls one, or the provider has run one
        self._texts: list[bytearray] = []

    def texts(self) -> set[str]:
        return {text.decode(errors="surrogatepass") for text in self._texts if text}

    @property
    def size(self) -> int:
        return sum(map(len, self._texts))

    def listen(self, channel: TextChannel) -> TextChannel:
        return _Listener(channel, self._new_text())

    def add_arguments(self, arguments: Any) -> None:
        self.has_tools = True
        is_text = isinstance(arguments, str)
        self._new_text().extend(_utf8(arguments) if is_text else jsonio.dumps(arguments))

    def add_strings(self, value: Any) -> None:
        """Each text of a block, but for its ids and ciphertext."""
        self.has_tools = True
        if isinstance(value, str):
            self._new_text().extend(_utf8(value))
        elif isinstance(value, list):
            for item in value:
                self.add_strings(item)
        elif isinstance(value, dict):
            for name, item in value.items():
                if name in _ARGUMENTS:
                    self.add_arguments(item)
                elif not (name in _OPAQUE or name.endswith("_id") or name.startswith("encrypted")):
                    self.add_strings(item)

    def _new_text(self) -> bytearray:
        text = bytearray()
        if len(self._texts) < _MOST_TEXTS:
            self._texts.append(text)
        return text


class _Listener:
    """A channel that keeps a copy of what it is fed."""

    def __init__(self, channel: TextChannel, heard: bytearray) -> None:
        self._channel = channel
        self._heard = heard

    def feed(self, text: str) -> str:
        self._heard += _utf8(text)
        return self._channel.feed(text)

    def flush(self, text: str = "") -> str:
        self._heard += _utf8(text)
        return self._channel.flush(text)

    def offset(self, at: int) -> int:
        return self._channel.offset(at)


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
