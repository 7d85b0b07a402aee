"""The styles of token. Whatever differs between them is a member of `TokenStyle`."""

from abc import ABC, abstractmethod
from typing import Final

from proxy.tokens.ids import Ids
from proxy.tokens.syntax import SHORT_WORD, capability_token, shout

_CAPABILITY_NOTE = (
    "Private values in this conversation are replaced by placeholders in double curly braces. "
    "Treat each as the real value. Wherever you need the value, in text or in a tool call, copy "
    "its placeholder exactly, braces included. Never make one up, and do not mention them."
)
_SHORT_NOTE = (
    "Private values in this conversation are replaced by placeholders: a word in capitals, an "
    "underscore and a number. Treat each as the real value. Wherever you need the value, in text "
    "or in a tool call, copy its placeholder exactly. Never make one up, and do not mention them."
)


class TokenStyle(ABC):
    """How a scope's tokens are spelt, and what follows from that."""

    note = _CAPABILITY_NOTE  # what the model is told
    schema_pattern = r"^\{\{[a-z0-9_:]+\}\}$"  # plain enough for any constrained decoding
    guessable = False  # a token has no cap, so anyone can write one

    @abstractmethod
    def new_id(self, ids: Ids, value: str, type_name: str, cap: str, field: str) -> str:
        """The id for a value that the scope has not seen. `field` is its key, if it has one."""

    def token(self, type_name: str, token_id: str, cap: str) -> str:
        return capability_token(type_name, token_id, cap)

    def look_alikes(self, text: str) -> list[str]:
        """The plain words of a text that could be taken for tokens of this style."""
        return []


class _Counter(TokenStyle):
    """`{{email:e_001:5873cc5722d8}}`: each type's values are numbered as they come."""

    def new_id(self, ids: Ids, value: str, type_name: str, cap: str, field: str) -> str:
        return ids.pinned(cap) or ids.next_counter(type_name)


class _Hash(TokenStyle):
    """`{{email:e_3f9a1c2b7d:5873cc5722d8}}`: the id depends on the value alone."""

    def new_id(self, ids: Ids, value: str, type_name: str, cap: str, field: str) -> str:
        return ids.hashed(type_name, value)


class _Short(TokenStyle):
    """`EMAIL_1`: the id is the whole token."""

    note = _SHORT_NOTE
    schema_pattern = r"^[A-Z0-9_]+_[0-9]+$"
    guessable = True

    def new_id(self, ids: Ids, value: str, type_name: str, cap: str, field: str) -> str:
        return ids.next_word(shout(field) or shout(type_name))

    def token(self, type_name: str, token_id: str, cap: str) -> str:
        return token_id

    def look_alikes(self, text: str) -> list[str]:
        return SHORT_WORD.findall(text) if "_" in text else []


COUNTER: Final = _Counter()
HASH: Final = _Hash()
SHORT: Final = _Short()
POLICY_STYLES: Final = {"capability": COUNTER, "short": SHORT}  # by `tokens.style`
