"""Finds the files that a prompt names by id, among those that were masked on upload."""

from typing import NamedTuple

from proxy.apis.prompt import Prompt
from proxy.policy.attachments import AttachmentGroup
from proxy.relay.context import RequestContext
from proxy.relay.files.maps import CONTENT, MapReader
from proxy.relay.files.owners import Owners
from proxy.tokens.entry import Entry


class MaskedUpload(NamedTuple):
    """A masked file that the provider holds, and the entries behind its tokens."""

    group: AttachmentGroup
    entries: list[Entry]  # none for a caller who did not upload it


async def masked_uploads(context: RequestContext, prompt: Prompt) -> dict[str, MaskedUpload]:
    """By id. Another team's file is as unknown as one that never came through."""
    ids = {medium.file_id for medium in prompt.media if medium.file_id}

    def look_up() -> dict[str, MaskedUpload]:
        owners, found = Owners(context), {}
        for file_id in ids:
            holding = owners.get("file", file_id)
            if holding is None or holding.masked is None or owners.is_foreign(holding):
                continue
            group, ref = holding.masked
            kept = MapReader(context, ref).get(CONTENT) if holding.caller == owners.caller else None
            found[file_id] = MaskedUpload(group, list(kept.masked.shown.values()) if kept else [])
        return found

    return await context.stored(look_up) if ids else {}
