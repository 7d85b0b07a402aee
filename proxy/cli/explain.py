"""`coatcheck policy explain`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.inputs import STANDARD_INPUT, chosen_policy, read_text
from proxy.cli.options import ConfigOption, JsonOption, PolicyOption, TeamOption
from proxy.cli.printing import printable

if TYPE_CHECKING:
    from proxy.explain.explanation import Addition, Explanation
    from proxy.explain.rulings import Ruling
    from proxy.policy.policy import Policy

_COLOURS = {"block": "red", "full": "yellow", "allow": "yellow"}
_LONGEST_VALUE = 60
_ADDITIONS = {"note": "The model also gets this note:", "hints": "The model also gets these hints:"}


def explain(
    words: Annotated[str | None, typer.Argument(metavar="TEXT", hidden=True)] = None,
    text: Annotated[str | None, typer.Option(metavar="T", help="The same as TEXT.")] = None,
    tool: Annotated[str | None, typer.Option(metavar="NAME", help="The tool called.")] = None,
    arguments: Annotated[
        str | None,
        typer.Option(metavar="JSON", help="The call's arguments. A value stands for its token."),
    ] = None,
    forced: Annotated[
        bool, typer.Option("--forced", help="The request's tool_choice names the tool.")
    ] = False,
    type_: Annotated[
        str | None, typer.Option("--type", metavar="TYPE", help="A type, such as card.")
    ] = None,
    argument: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --type and --tool: one argument.")
    ] = None,
    policy: PolicyOption = None,
    team: TeamOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say which line decides what the model, a tool and a reader get.

    It explains a TEXT, a tool call or a type; without any, standard input.

    \b
    coatcheck policy explain --policy billing "Refund 4111 1111 1111 1111"
    coatcheck policy explain --policy billing --type card
    coatcheck policy explain --policy billing --tool open_dispute \\
        --arguments '{"card": "4111 1111 1111 1111"}'
    """
    from proxy.explain import explanation as explaining

    cases = [case for case in (words, text, arguments, type_) if case is not None]
    if len(cases) > 1:
        raise typer.BadParameter("give one text (in quotes), or --arguments, or --type")
    if (arguments is not None or argument is not None or forced) and not tool:
        raise typer.BadParameter("name the tool with --tool")
    if argument is not None and type_ is None:
        raise typer.BadParameter("--argument goes with --type; for a call, use --arguments JSON")
    rules = chosen_policy(policy, team, config)
    if type_ is not None:
        name, steps = _of_type(rules, type_, tool, argument)
        content = {"policy": rules.name, "type": name, "rulings": list(map(asdict, steps))}
        lines = [typer.style(name, bold=True), *_ruling_lines(steps)]
    else:
        case = cases[0] if cases else _piped()
        explanation = explaining.explain(rules, case, tool, forced=forced)
        content, lines = asdict(explanation), list(_explanation_lines(explanation, tool))
    if rules.observing:
        lines.append("\nThis policy only observes. The above is what enforcing it would do.")
    typer.echo(json.dumps(content, indent=2) if as_json else "\n".join(lines))


def _piped() -> str:
    if typer.get_text_stream("stdin").isatty():
        raise typer.BadParameter("give a text, --tool with --arguments, or --type")
    return read_text(STANDARD_INPUT)


def _of_type(
    policy: "Policy", typed: str, tool: str | None, argument: str | None
) -> tuple[str, list["Ruling"]]:
    from proxy.explain.rulings import explain_type
    from proxy.policy.typenames import CUSTOM, type_name

    try:
        name = type_name(typed)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--type") from None
    if name.startswith(CUSTOM) and name not in policy.types:
        raise typer.BadParameter(f"policy {policy.name} has no {name}", param_hint="--type")
    return name, explain_type(policy, name, tool, tuple(argument.split(".")) if argument else ())


def _explanation_lines(explanation: "Explanation", tool: str | None) -> Iterator[str]:
    for finding in explanation.findings:
        yield f"{typer.style(_short(finding.value), bold=True)}  ({', '.join(finding.types)})"
        yield from _ruling_lines(finding.rulings)
        yield ""
    if not explanation.findings:
        yield f"Policy {explanation.policy} finds no value here.\n"
    outcomes = {
        "The model gets": explanation.model,
        f"{printable(tool or '')} gets": explanation.tool,
        "A reader gets, if the model repeats it": None if tool else explanation.display,
    }
    for title, outcome in outcomes.items():
        if outcome is None:
            continue
        yield typer.style(f"{title}:", bold=True)
        if outcome.text is None:
            yield f"  nothing: {typer.style(outcome.code, fg='red')}. {outcome.message}"
        else:
            yield from (f"  {printable(line)}" for line in outcome.text.splitlines())
        if outcome is explanation.model:
            yield from addition_lines(explanation.additions)


def addition_lines(additions: Iterable["Addition"]) -> Iterator[str]:
    for addition in additions:
        yield typer.style(_ADDITIONS[addition.kind], bold=True)
        yield from (f"  {printable(line)}" for line in addition.text.splitlines())


def _ruling_lines(rulings: Iterable["Ruling"]) -> Iterator[str]:
    for ruling in rulings:
        action = typer.style(f"{ruling.action:<8}", fg=_COLOURS.get(ruling.action, "green"))
        result = ": ".join(_short(part) for part in (ruling.subject, ruling.gets) if part)
        reason = typer.style(printable(f"{ruling.where or 'built in'}  {ruling.rule}"), dim=True)
        yield (
            f"  {ruling.boundary:<8} {action} " + (f"{result}\n{' ' * 20}" * bool(result)) + reason
        )


def _short(value: str) -> str:
    return printable(value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}...")
