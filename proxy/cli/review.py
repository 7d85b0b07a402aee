"""`coatcheck review`: see a team's commonest findings, to spot the false ones."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.options import ConfigOption, JsonOption, TypeOption
from proxy.cli.printing import counted, printable
from proxy.cli.stored import check_team, open_stored

if TYPE_CHECKING:
    from proxy.policy.policy import Policy
    from proxy.vault.types import Sample


def review(
    team: Annotated[str, typer.Option(metavar="NAME", help="The team whose findings to list.")],
    type_: TypeOption = None,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="How many; 0 for all.")] = 30,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a team's commonest findings, each with the policy line that would allow it.

    The team's policy must set `review`. This shows real values, so it is audited.

    \b
    coatcheck review --team billing
    """
    from proxy.audit.record import Record
    from proxy.config.loading import load_config
    from proxy.policy.loading import load_policy

    settings = load_config(config, resolve_secrets=False)
    check_team(team, settings.teams)
    policy = load_policy(settings.teams[team].policy, settings.policies)
    with open_stored(config) as state:
        samples = [
            (seen, sample)
            for seen, sample in state.vault.commonest_samples(team)
            if type_ in (None, sample.type) and _is_still_hidden(sample, policy)
        ]
        shown = samples[: limit or None]
        record = Record("review", team, caller="cli", detail=counted(len(shown), "sample"))
        record.types = tuple(sorted({sample.type for _, sample in shown}))
        state.trail.append([record])
    if as_json:
        items = [{"requests": seen, **s._asdict(), "allow": _allow_line(s)} for seen, s in shown]
        typer.echo(json.dumps(items, indent=2))
    elif not shown:
        typer.echo(_why_none(policy))
    else:
        typer.echo("\n".join(line for seen, sample in shown for line in _lines(seen, sample)))
        typer.echo(f"Shown: {len(shown):,} of {counted(len(samples), 'finding')}.", nl=False)
        typer.echo(f" Add each false one to the `allow` list of policy {policy.name}.")


def _is_still_hidden(sample: "Sample", policy: "Policy") -> bool:
    types = frozenset((sample.type,))
    return policy.model_action(types) != "allow" and not policy.allows_value(sample.value, types)


def _why_none(policy: "Policy") -> str:
    if policy.review.samples:
        return "No findings to review."
    return f"No samples are kept. Add `review: {{samples: 500, ttl: 7d}}` to policy {policy.name}."


def _lines(seen: int, sample: "Sample") -> Iterator[str]:
    yield printable(f"{sample.type}, in {counted(seen, 'request')}")
    yield printable(f"  {sample.before}«{sample.value}»{sample.after}")
    yield f"  {_allow_line(sample)}\n"


def _allow_line(sample: "Sample") -> str:
    """JSON's strings are YAML's too, and so are the escapes that `printable` writes."""
    if any(ord(char) < 32 and char not in "\t\n\r" for char in sample.value):
        return "# `allow` takes no value with a control character"
    return f"allow: [{printable(json.dumps(sample.value, ensure_ascii=False))}]"
