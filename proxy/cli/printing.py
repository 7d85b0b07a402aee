"""Numbers and names, as the commands print them."""


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def printable(text: str) -> str:
    """Models and clients name tools and types; none of it may steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
