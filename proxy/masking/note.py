"""The system note that explains tokens to the model."""

CAPABILITY_NOTE = (
    "Private values in this conversation are replaced by placeholders in double curly braces. "
    "Treat each as the real value. Wherever you need the value, in text or in a tool call, copy "
    "its placeholder exactly, braces included. Never make one up, and do not mention them."
)
SHORT_NOTE = (
    "Private values in this conversation are replaced by placeholders: a word in capitals, an "
    "underscore and a number. Treat each as the real value. Wherever you need the value, in text "
    "or in a tool call, copy its placeholder exactly. Never make one up, and do not mention them."
)


def note_for(setting: str, *, short: bool, expects_tokens: bool) -> str | None:
    """A policy's own text is added when `auto` would add the built-in one."""
    if setting == "never" or not (expects_tokens or setting == "always"):
        return None
    if setting in ("auto", "always"):
        return SHORT_NOTE if short else CAPABILITY_NOTE
    return setting
