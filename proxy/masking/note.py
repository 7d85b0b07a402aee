"""Whether a request gets the note that explains tokens to the model."""

from proxy.tokens.styles import TokenStyle


def note_for(setting: str, style: TokenStyle, *, expects_tokens: bool) -> str | None:
    """`setting` is `tokens.note`. A policy's own text is added when `auto` would add one."""
    if setting == "never" or not (expects_tokens or setting == "always"):
        return None
    return style.note if setting in ("auto", "always") else setting
