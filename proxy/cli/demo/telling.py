"""Lays the story out for 80 columns, in ASCII."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from typer import style

from proxy.apis.jsonio import JsonObject
from proxy.cli.demo.story import PRIVATE, RECORD, Story, message_of

_WIDTH = 79
_LABEL, _COLUMN = 12, 30
_TOKEN = r"\{\{[\w:]+\}\}"
_NOTABLE = re.compile(
    rf"(?P<cyan>{_TOKEN})|(?P<yellow>{'|'.join(map(re.escape, PRIVATE))})"
    r"|(?P<green>\*{4} \d{4})|(?P<red>tool_not_authorized)"
)
_UNBROKEN_SPACE = "\0"

Row = tuple[str, str, str]


def told(story: Story) -> Iterator[str]:
    yield style("Coatcheck demo: one card number, four boundaries", bold=True)
    yield ""
    yield from _prose(
        "A billing agent handles a double charge. The proxy and its shipped `billing` policy are "
        "real. The provider is scripted, and runs on this machine."
    )
    yield from _model(story)
    yield from _tools(story)
    yield _heading("3. The person reads only the card's last digits")
    read = message_of(story.answer.reply)["content"]
    yield from _table(
        "The model wrote", "The person reads", [("reply", story.answer.written["content"], read)]
    )
    yield from _audit(story)
    yield _heading("Next")
    yield "   Try a text of your own:"
    yield _command('coatcheck policy explain "Write to mira.holt@larkfield.example"')
    yield "   Then run the proxy, and point your app at the URL that it prints:"
    yield _command("coatcheck serve")


def _model(story: Story) -> Iterator[str]:
    yield _heading("1. The model gets tokens in place of the customer's data")
    rows = [(key, value, story.record_seen.get(key, "(withheld)")) for key, value in RECORD.items()]
    yield from _table("The app sent", "The model saw", rows)


def _tools(story: Story) -> Iterator[str]:
    yield _heading("2. The card processor's tool gets the real number")
    tool, written = _call(story.dispute.written)
    _, got = _call(message_of(story.dispute.reply))
    yield from _table("The model wrote", f"{tool} got", [(k, written[k], got[k]) for k in written])
    yield _heading("   The helpdesk's tool does not")
    tool, written = _call(story.ticket.written)
    error = story.ticket.reply["error"]
    outcome = (f"nothing. The app gets a {story.ticket.status}:", error["code"])
    rows = [(key, value, said) for (key, value), said in zip(written.items(), outcome, strict=True)]
    yield from _table("The model wrote", f"{tool} got", rows)
    yield ""
    yield from (style(line, dim=True) for line in _prose(error["message"], indent=3))


def _audit(story: Story) -> Iterator[str]:
    yield _heading("4. The audit trail follows the card without holding it")
    line = "   {:<2} {:<8} {:<12} {:<12} {:<29} {}"
    yield style(line.format("#", "Kind", "Token", "Fingerprint", "Went to", "As"), dim=True)
    for record in story.records:
        pairs = [
            *record.get("tokens", ()),
            (record.get("token", ""), record.get("fingerprint", "")),
        ]
        for label, fingerprint in pairs:
            if label.startswith("card:"):
                went = record.get("destination", "model"), record.get("action", "token")
                text = line.format(
                    record["seq"], record["kind"], label, f"{fingerprint[:8]}...", *went
                )
                yield style(text, fg="red") if record["kind"] == "denial" else text
    yield ""
    yield from _prose(
        f"Of the {len(PRIVATE)} private values, {_held(story.received)} reached the provider and "
        f"{_held(story.records)} are in the trail. Its chain of {len(story.records)} records is "
        f"{'intact' if story.chain_intact else 'broken'}.",
        indent=3,
    )


def _held(content: object) -> int:
    text = json.dumps(content)
    return sum(value in text for value in PRIVATE)


def _call(message: JsonObject) -> tuple[str, JsonObject]:
    function = message["tool_calls"][0]["function"]
    return function["name"], json.loads(function["arguments"])


def _table(left: str, right: str, rows: Iterable[Row]) -> Iterator[str]:
    yield style(_row("", left, right), dim=True)
    for label, *cells in rows:
        for line in zip_longest([label], *map(_wrapped, cells), fillvalue=""):
            yield _NOTABLE.sub(lambda found: style(found[0], fg=found.lastgroup), _row(*line))


def _row(label: str, left: str, right: str) -> str:
    return f"   {label:<{_LABEL}} {left:<{_COLUMN}} | {right}".rstrip()


def _wrapped(cell: str) -> list[str]:
    """A value or a mask stays on one line."""
    held = _NOTABLE.sub(lambda found: found[0].replace(" ", _UNBROKEN_SPACE), cell)
    lines = textwrap.wrap(held, _COLUMN, break_long_words=False, break_on_hyphens=False)
    return [line.replace(_UNBROKEN_SPACE, " ") for line in lines]


def _prose(text: str, indent: int = 0) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent)


def _heading(text: str) -> str:
    return "\n" + style(text, bold=True)


def _command(text: str) -> str:
    return style(f"     {text}", fg="green")
