"""`coatcheck policy`: policies as code."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.explain import explain
from proxy.cli.options import ConfigOption
from proxy.cli.policy_diff import diff
from proxy.cli.printing import counted, printable
from proxy.errors import CoatcheckError, SetupError

if TYPE_CHECKING:
    from proxy.policy.policy import Policy

app = typer.Typer(help="Check, test, explain and compare policies.", no_args_is_help=True)

Names = Annotated[list[str] | None, typer.Argument(metavar="POLICY", hidden=True)]
MoreNames = Annotated[
    list[str] | None, typer.Option("--policy", metavar="NAME", help="The same as POLICY.")
]


@app.command()
def check(names: Names = None, more: MoreNames = None, config: ConfigOption = None) -> None:
    """Validate policies. Exits with 1 if one has a mistake.

    POLICY is a name, file or folder. Without any, it takes the config's
    policies, or else the shipped ones.

    \b
    coatcheck policy check policies/billing.yaml
    coatcheck policy check --config config.yaml
    """
    selection = _Selection([*(names or ()), *(more or ())], config)
    for name, policy in selection.loaded():
        _report(True, name, "valid, but it only observes" if policy.observing else "valid")
        if types := policy.left_to_any_tool():
            _suggest_listing(types)
    raise typer.Exit(1 if selection.broken else 0)


@app.command()
def test(names: Names = None, more: MoreNames = None, config: ConfigOption = None) -> None:
    """Run policies' own tests. Exits with 1 if one fails, or none exists.

    It takes the same policies as `policy check`.

    \b
    coatcheck policy test policies/billing.yaml
    coatcheck policy test --config config.yaml
    """
    selection = _Selection([*(names or ()), *(more or ())], config)
    ran = failed = 0
    for name, policy in selection.loaded():
        problems = list(_failed_tests(policy))
        ran, failed = ran + len(policy.tests), failed + len(problems)
        tests = counted(len(policy.tests), "test")
        result = f"{len(problems)} of {tests} failed" if problems else f"{tests} passed"
        _report(not problems, name, result if policy.tests else "no tests")
        for lines in problems:
            typer.echo("\n".join(map(printable, lines)))
    if not ran and not selection.broken:
        raise CoatcheckError(
            "There is no test to run. Add some to the policy, such as:\n\ntests:\n"
            "  - {text: card 4111 1111 1111 1111, hidden: [4111 1111 1111 1111]}"
        )
    unread = counted(selection.broken, "policy", "policies")
    ending = f"; {unread} could not be loaded." if selection.broken else "."
    typer.echo(f"\n{ran - failed:,} passed, {failed:,} failed{ending}")
    raise typer.Exit(1 if failed or selection.broken else 0)


app.command()(explain)
app.command()(diff)


@app.command()
def schema(_config: ConfigOption = None) -> None:
    """Print the JSON Schema of a policy, for editors.

    \b
    coatcheck policy schema > policy.schema.json
    """
    from proxy.policy.schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=2))


class _Selection:
    """The policies that a command covers. One that is broken is reported, and the rest go on."""

    def __init__(self, names: list[str], config: Path | None) -> None:
        from proxy.config.loading import load_config
        from proxy.policy.finder import shipped_names

        self.broken = 0
        self._config_file = config
        self._config = settings = load_config(config, resolve_secrets=False)
        self._whole_config = config is not None and not names
        if self._whole_config:
            own = self._files_in(settings.policies) if settings.policies else []
            self._names = [*own, *(team.policy for team in settings.teams.values())]
        else:
            self._names = [each for name in names or shipped_names() for each in self._named(name)]

    def loaded(self) -> Iterator[tuple[str, "Policy"]]:
        from proxy.config.policies import PolicyStore
        from proxy.policy.loading import load_policy

        seen: set[Path | str] = set()
        for name in self._names:
            try:
                policy = load_policy(name, self._config.policies)
            except SetupError as error:
                if str(error) not in seen:
                    self._fail(name, error)
                seen.add(str(error))
                continue
            if (file := policy.files[0].resolve()) not in seen:
                seen.add(file)
                yield name, policy
        if self._whole_config and not self.broken:
            try:
                PolicyStore(self._config)  # some settings suit only some teams
            except SetupError as error:
                self._fail(str(self._config_file), error)

    def _named(self, name: str) -> list[str]:
        from proxy.policy.finder import is_path, policy_problem

        is_policy = not is_path(name) and not policy_problem(name, self._config.policies)
        if is_policy or not name or not Path(name).is_dir():
            return [name]
        if files := self._files_in(Path(name)):
            return files
        raise SetupError(f"{printable(name)}: this folder holds no .yaml file")

    def _files_in(self, folder: Path) -> list[str]:
        config = self._config_file and self._config_file.resolve()
        files = (path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))
        return [str(path) for path in sorted(files) if path.resolve() != config]

    def _fail(self, name: str, error: SetupError) -> None:
        self.broken += 1
        _report(False, name, "cannot be loaded")
        typer.echo("\n".join(map(printable, str(error).split("\n"))), err=True)


def _failed_tests(policy: "Policy") -> Iterator[list[str]]:
    """For each, its problems as `file:line: ...`, which editors and CI turn into links."""
    from proxy.explain.expectations import failures
    from proxy.policy.document import Source

    _, source = Source.read(policy.files[0])
    for index, case in enumerate(policy.tests):
        title = f"test {index + 1}" + (f" ({case.name})" if case.name else "")
        if lines := [
            str(source.error(f"{title}: {problem}", "tests", index, *keys))
            for problem, keys in failures(policy, case)
        ]:
            yield lines


def _suggest_listing(types: list[str]) -> None:
    typer.echo(
        f"      note: tools get {', '.join(types)} without listing them.\n"
        "      Set `tools: listed` under each of these types to apply your tool rules, "
        "or `tools: any` to keep this.",
        err=True,
    )


def _report(good: bool, name: str, result: str) -> None:
    mark = typer.style("ok  ", fg="green") if good else typer.style("FAIL", fg="red", bold=True)
    typer.echo(f"{mark}  {printable(name)}: {result}")
