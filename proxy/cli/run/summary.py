"""What a run hid and refused, read from the audit trail once the command has ended."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import typer

from proxy.audit.filter import Filter
from proxy.audit.query import list_records
from proxy.audit.record import Fields
from proxy.config.loading import Config
from proxy.runtime.state import open_state

_NO_REQUEST = (
    "Coatcheck: no request came through the proxy. If the command called a model, it ignored "
    "the proxy's address, and nothing was hidden."
)


def tell(config: Config, session: str, log: Path) -> None:
    """On standard error, since standard output is the command's."""
    with open_state(config, serving=False) as state:
        lines = summary_of(list_records(state.trail, Filter(caller=session)), session)
    with suppress(OSError):  # the terminal may have hung up
        typer.echo(log.read_text(errors="replace") + "\n".join(lines), err=True)


def summary_of(records: Iterable[Fields], session: str) -> list[str]:
    """An agent sends its whole history at each turn, so a hidden value is counted once."""
    requests, observed = 0, False
    hidden: defaultdict[str, set[str]] = defaultdict(set)
    refused: Counter[str] = Counter()
    unread: set[str] = set()
    for record in records:
        observed |= record.get("mode") == "observe"
        if record["kind"] == "request":
            requests += 1
            unread.update(record.get("unread", ()))
            for label, fingerprint in record.get("tokens", ()):
                hidden[label.rpartition(":")[0]].add(fingerprint)
        if refusal := _refusal_in(record):
            refused[refusal] += 1
    if not requests:
        return [_NO_REQUEST]

    lines = [f"Coatcheck: {requests} request{'s' if requests > 1 else ''} in {session}"]
    if observed:
        lines.append("  This policy only observes: the provider got every value below.")
    hidden_counts = Counter({name: len(values) for name, values in hidden.items()})
    lines.append(f"  {'Would hide' if observed else 'Hidden'}: {_listed(hidden_counts)}")
    lines.append(f"  {'Would refuse' if observed else 'Refused'}: {_listed(refused)}")
    if unread:
        lines.append(f"  Sent unread: {', '.join(sorted(unread))}")
    if refused:
        lines.append(f"  For the reasons: coatcheck audit list --caller {session}")
    return lines


def _refusal_in(record: Fields) -> str | None:
    """Such as `secret for Bash.command`. A refusal of no one value is named by its code."""
    kind, code = record["kind"], record.get("code")
    if kind == "denial" and record.get("types"):
        return f"{'/'.join(record['types'])} for {record.get('destination', 'model')}"
    # A refused request may have denials too, and is counted by only one of the two.
    is_of_a_call = kind == "denial" and record.get("destination") != "model"
    is_of_a_request = record.get("action") == "refused" and code != "blocked_by_policy"
    return code if is_of_a_call or is_of_a_request else None


def _listed(counts: Counter[str]) -> str:
    commonest_first = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{count} {name}" for name, count in commonest_first) or "nothing"
