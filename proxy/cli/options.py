"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

_AttachmentAction = Literal[
    "mask", "omit", "block", "allow"
]  # as in a policy, which is slow to import

AllowAttachmentsOption = Annotated[
    bool, typer.Option("--allow-attachments", help="Send images, audio and files on unread.")
]
AttachmentsOption = Annotated[
    _AttachmentAction | None,
    typer.Option(
        "--attachments",
        metavar="ACTION",
        case_sensitive=False,
        help="mask, omit, block or allow every kind of attachment, whatever the policy says.",
    ),
]


def _type(text: str) -> str:
    from proxy.policy.typenames import type_name

    try:
        return type_name(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", envvar="COATCHECK_CONFIG", help="The configuration file."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
PolicyOption = Annotated[
    str | None,
    typer.Option("--policy", metavar="NAME", help="A policy's name, or the path of its file."),
]
TeamOption = Annotated[
    str | None, typer.Option("--team", metavar="NAME", help="Use this team's policy.")
]
TypeOption = Annotated[
    str | None,
    typer.Option("--type", parser=_type, metavar="TYPE", help="Only this type, such as card."),
]


def attachment_action(action: _AttachmentAction | None, allow: bool) -> _AttachmentAction | None:
    """`--allow-attachments` is short for `--attachments allow`."""
    if allow and action not in (None, "allow"):
        raise typer.BadParameter(f"give --attachments {action} or --allow-attachments, not both")
    return "allow" if allow else action
