"""What becomes of the images, audio and files in a prompt."""

from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError
from proxy.policy.policy import Policy


def media_refusal(prompt: Prompt, policy: Policy) -> RefusalError | None:
    """Why the request may not be sent, if it holds media that the policy does not allow."""
    if not prompt.media or policy.attachments_allowed:
        return None
    return RefusalError(
        "not_inspectable",
        f"The request holds {prompt.media[0]}, which cannot be scanned. To send it unread, "
        f"set `attachments: allow` in policy {policy.name} or pass --allow-attachments.",
    )
