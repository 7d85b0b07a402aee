"""`coatcheck policy diff`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from proxy.cli.inputs import name_of, read_text
from proxy.cli.options import ConfigOption, JsonOption
from proxy.cli.printing import counted, printable
from proxy.errors import CoatcheckError

if TYPE_CHECKING:
    from proxy.explain.diff.change import Change

_SECTIONS: Final = {
    "less": ("Protects less", "red"),
    "unknown": ("May protect less", "yellow"),
    "more": ("Protects more", "green"),
    "same": ("Other changes", None),
}
_MOST_LISTED: Final = 8
_CANNOT_COMPARE: Final = 2  # an exit code of its own, since 1 is an answer


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", hidden=True)],
    new: Annotated[str, typer.Argument(metavar="NEW", hidden=True)],
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", hidden=True)] = None,
    values: Annotated[
        bool, typer.Option("--values", help="Quote the samples' values. Not for a CI log.")
    ] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say who gains or loses values. Exits with 1 if NEW protects less.

    OLD and NEW are names or files of policies. Each FILE is a sample of
    text, which is masked under both.

    \b
    coatcheck policy diff default billing
    coatcheck policy diff old/billing.yaml policies/billing.yaml samples/*.txt
    """
    try:
        changes = _compare(old, new, files or [], config, quotes_values=values)
    except CoatcheckError as error:
        typer.echo(f"{typer.style('Error:', fg='red')} {error}", err=True)
        raise typer.Exit(_CANNOT_COMPARE) from None
    protects_less = any(change.may_protect_less for change in changes)
    if as_json:
        content = {"protects_less": protects_less, "changes": list(map(asdict, changes))}
        typer.echo(json.dumps(content, indent=2))
    else:
        typer.echo("\n".join((*_change_lines(changes), _verdict(changes, printable(new)))))
    raise typer.Exit(1 if protects_less else 0)


def _compare(
    old_name: str, new_name: str, files: list[Path], config: Path | None, *, quotes_values: bool
) -> list["Change"]:
    from proxy.config.loading import load_config
    from proxy.explain.diff import differences
    from proxy.explain.diff.samples import sample_changes
    from proxy.policy.loading import load_policy

    folder = load_config(config, resolve_secrets=False).policies
    old, new = load_policy(old_name, folder), load_policy(new_name, folder)
    changes = differences(old, new)
    for path in files:
        text = read_text(path)
        changes += sample_changes(old, new, name_of(path), text, quotes_values=quotes_values)
    return changes


def _change_lines(changes: list["Change"]) -> Iterator[str]:
    for protection, (title, colour) in _SECTIONS.items():
        section = [change for change in changes if change.protection == protection]
        if not section:
            continue
        yield typer.style(f"{title}:", fg=colour, bold=True)
        for change in section:
            where = typer.style(f"  ({printable(change.where)})", dim=True) if change.where else ""
            yield printable(f"  {change.subject}: {change.what}") + where
            if change.also:
                yield printable(f"    and likewise {_first_few(change.also)}")
        yield ""


def _first_few(subjects: tuple[str, ...]) -> str:
    more = len(subjects) - _MOST_LISTED
    ending = f" and {more:,} more, which --json lists" if more > 0 else ""
    return ", ".join(subjects[:_MOST_LISTED]) + ending


def _verdict(changes: list["Change"], new: str) -> str:
    if not changes:
        return "The two policies do the same."
    weaker = sum(change.may_protect_less for change in changes)
    if not weaker:
        return f"{new} protects no less."
    is_sure = any(change.protection == "less" for change in changes)
    return f"{new} {'protects' if is_sure else 'may protect'} less, in {counted(weaker, 'way')}."
