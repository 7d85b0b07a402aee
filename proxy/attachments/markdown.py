"""The little Markdown in which documents are written for the model."""

from collections.abc import Iterable, Sequence


def table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header. Empty rows are dropped."""
    filled = [[_cell(text) for text in row] for row in rows if any(map(str.strip, row))]
    if not filled:
        return ""
    width = max(map(len, filled))
    filled.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in filled)


def titled_table(rows: Sequence[Sequence[str]]) -> str:
    """For a grid whose header may stand below a title, which then becomes a line of text."""
    filled = [sum(bool(text.strip()) for text in row) for row in rows]
    enough = (max(filled, default=0) + 2) // 2  # more than half of the fullest row
    header = next((index for index, count in enumerate(filled) if count >= enough), 0)
    titles = (" ".join(filter(None, row)) for row in rows[:header])
    return paragraphs((*titles, table(rows[header:])))


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def link(text: str, address: str | None) -> str:
    is_redundant = not address or address.removeprefix("mailto:").rstrip("/") == text.rstrip("/")
    return text if is_redundant or not text.strip() else f"[{text}]({address})"


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(text for text in texts if text.strip())


def section(heading: str, texts: Iterable[str]) -> str:
    """Empty if there is nothing under the heading."""
    body = paragraphs(texts)
    return f"{heading}\n\n{body}" if body else ""


def comment(author: str | None, text: str) -> str:
    return f"Comment by {author}: {text}" if author else f"Comment: {text}"
