"""`coatcheck serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.options import ConfigOption, PolicyOption

if TYPE_CHECKING:
    from proxy.server.config import Config


def serve(
    config: ConfigOption = None,
    upstream: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The provider's base URL, /v1 included."),
    ] = None,
    policy: PolicyOption = None,
    allow_attachments: Annotated[
        bool, typer.Option("--allow-attachments", help="Send images, audio and files on unread.")
    ] = False,
    host: Annotated[
        str | None, typer.Option(metavar="H", help="The address to listen on (127.0.0.1).")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="The port (8787).")] = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Processes, one a core.")] = 1,
) -> None:
    """Run the proxy.

    \b
    coatcheck serve
    coatcheck serve --upstream http://localhost:11434/v1 --policy coding
    coatcheck serve --config config.yaml --workers 4
    """
    from proxy.server import serving
    from proxy.server.config import load_config

    settings = load_config(config, upstream=upstream, policy=policy, host=host, port=port)
    serving.serve(
        settings,
        workers=workers,
        allow_attachments=allow_attachments,
        announce=lambda bound: typer.echo(_banner(settings, bound), err=True),
    )


def _banner(config: "Config", port: int) -> str:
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
        if "openai" in team.upstreams:
            lines.append(typer.style(f"  export OPENAI_BASE_URL={base}/v1", fg="green"))
        if "anthropic" in team.upstreams:
            lines.append(f"  export ANTHROPIC_BASE_URL={base}")
    if config.admin_key or is_loopback(config.host):
        lines.append(f"\nConsole: {origin}/console")
    return "\n".join(lines) + "\n"
