"""`coatcheck serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.options import (
    AllowAttachmentsOption,
    AttachmentsOption,
    ConfigOption,
    PolicyOption,
    attachment_action,
)

if TYPE_CHECKING:
    from proxy.config.loading import Config, Team, Upstream
    from proxy.config.policies import PolicyStore


def serve(
    config: ConfigOption = None,
    upstream: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The provider's base URL, /v1 included."),
    ] = None,
    policy: PolicyOption = None,
    attachments: AttachmentsOption = None,
    allow_attachments: AllowAttachmentsOption = False,
    host: Annotated[
        str | None, typer.Option(metavar="H", help="The address to listen on (127.0.0.1).")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="The port (8787).")] = None,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, help="Processes; each uses one core.")
    ] = 1,
) -> None:
    """Run the proxy.

    \b
    coatcheck serve
    coatcheck serve --upstream http://localhost:11434/v1 --policy coding
    coatcheck serve --config config.yaml --workers 4
    """
    from proxy.config.loading import load_config
    from proxy.server import serving

    settings = load_config(config, upstream=upstream, policy=policy, host=host, port=port)
    serving.serve(
        settings,
        workers=workers,
        attachments=attachment_action(attachments, allow_attachments),
        announce=lambda bound, policies: typer.echo(_banner(settings, bound, policies), err=True),
    )


def _banner(config: "Config", port: int, policies: "PolicyStore") -> str:
    from proxy.apis.providers import sdk_variables
    from proxy.server.admin import is_loopback

    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    origin = f"http{'s' * bool(config.tls)}://{f'[{host}]' if ':' in host else host}:{port}"
    any_keys = any(team.keys for team in config.teams.values())
    lines = [typer.style(f"Coatcheck is listening on {origin}", bold=True)]
    for team in config.teams.values():
        at_root = team.keys or (team.name == "default" and not any_keys)
        base = origin if at_root else f"{origin}/teams/{team.name}"
        key = "a key of this team" if team.keys else "your provider's key"
        lines.append(f"\nTeam {team.name}, policy {team.policy}; apps send {key}:")
        if policies.get(team.name).observing:
            warning = "  # This policy only observes: the provider gets every value."
            lines.append(typer.style(warning, fg="yellow"))
        for variable, url in sdk_variables(team.upstreams, base).items():
            lines.append(typer.style(f"  export {variable}={url}", fg="green"))
        targets = dict.fromkeys(_target(team, upstream) for upstream in team.upstreams.values())
        lines.append(f"  # Forwards to {' and '.join(targets)}")
    lines.append(f"\nData:    {config.data_dir if config.vault == 'sqlite' else 'in PostgreSQL'}")
    has_console = config.admin_key or is_loopback(config.host)
    lines.append(f"Console: {f'{origin}/console' if has_console else 'off; set `admin_key`'}")
    return "\n".join(lines) + "\n"


def _target(team: "Team", upstream: "Upstream") -> str:
    """A team's key is never forwarded, which a provider would report only as a 401."""
    return upstream.url + " (with no key; see `api_key`)" * bool(team.keys and not upstream.api_key)
