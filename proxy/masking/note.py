"""Whether a request gets the note that explains tokens to the model, and where."""

from collections.abc import Iterator

from proxy.apis.prompt import Prompt, Slot
from proxy.policy.schema import Tokens
from proxy.tokens.styles import TokenStyle


def note_for(setting: str, style: TokenStyle, *, expects_tokens: bool) -> str | None:
    """`setting` is `tokens.note`. A policy's own text is added when `auto` would add one."""
    if setting == "never" or not (expects_tokens or setting == "always"):
        return None
    return style.note if setting in ("auto", "always") else setting


def user_turn_for_note(prompt: Prompt, settings: Tokens, with_tokens: Iterator[Slot]) -> int | None:
    """The position from which the first user turn takes the note, or None for the system prompt.

    Signed reasoning is bound to all that came before it. If that held no token, and so no note,
    the note goes where the tokens begin.
    """
    had_note_from_start = prompt.agentic or settings.note == "always"
    if prompt.first_signed is not None and not had_note_from_start:
        positions = (-1 if slot.message is None else slot.message for slot in with_tokens)
        first_token = min(positions, default=prompt.first_signed)
        if first_token >= prompt.first_signed:
            return first_token
    return 0 if settings.note_in == "user" else None
