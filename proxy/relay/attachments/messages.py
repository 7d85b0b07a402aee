"""What a client is told about an attachment that is refused, and the model about one left out."""

from collections.abc import Mapping

from proxy.apis.media import Carrier, Media
from proxy.errors import RefusalError
from proxy.policy.attachments import AttachmentGroup
from proxy.policy.policy import Policy


def blocked(medium: Media, group: AttachmentGroup, policy: Policy) -> RefusalError:
    if group == "other":
        problem = f"which cannot be scanned: {why_no_bytes(medium)}. To"
    else:
        problem = (
            f"and policy {policy.name} sends no {group}. To send it masked, set "
            f"`attachments: {{{group}: mask}}` or pass `--attachments mask`. To"
        )
    return RefusalError(
        "not_inspectable",
        f"The request holds {medium}, {problem} send it unread, set `attachments: allow` in "
        f"policy {policy.name} or pass --allow-attachments.",
    )


def unreadable(medium: Media, cause: str, policy: Policy, *, can_omit: bool) -> RefusalError:
    message = f"The request holds {medium} that cannot be masked: {cause}."
    if can_omit:
        message += (
            " To send a note in its place, set `attachments: {unreadable: omit}` in policy "
            f"{policy.name}."
        )
    return RefusalError("not_inspectable", message)


def why_no_bytes(medium: Media) -> str:
    if medium.carrier is Carrier.URL:
        return "it is given by its address, and Coatcheck fetches nothing"
    if medium.carrier is Carrier.FILE_ID:
        return "its id is not that of a file that this team had masked on upload"
    return "Coatcheck does not read this kind"


def omitted(medium: Media) -> str:
    return f"[{_subject(medium)} was left out here: the privacy policy does not send it.]"


def omitted_as_unreadable(medium: Media) -> str:
    return f"[{_subject(medium)} was left out here: it could not be checked for private values.]"


def _subject(medium: Media) -> str:
    return "A file" if medium.is_stray else str(medium).capitalize()


def as_text_part(text: str, filename: str) -> str:
    """A text part has no field for a name, and providers refuse an empty one."""
    text = text if text.strip() else "[The file has no text.]"
    return f"File: {filename}\n\n{text}" if filename else text


def picture_legend(tokens: Mapping[str, str]) -> str:
    """Gives the token that each label on a painted picture stands for."""
    lines = (f"{label} = {token}" for label, token in tokens.items())
    return "\n".join(("The labelled boxes in the image stand for these placeholders:", *lines))
