"""A file dropped on the playground, before and after masking. It is not stored or forwarded."""

import asyncio
from typing import Any, Final
from urllib.parse import unquote

from starlette.requests import Request

from proxy.apis.media import File
from proxy.errors import RefusalError
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.readings import source_of
from proxy.relay.attachments.trial import try_file
from proxy.relay.bodies import too_large
from proxy.server.runtime import Runtime

_PAGES_SHOWN: Final = 6
_CHARACTERS_SHOWN: Final = 20_000


async def compare(request: Request, runtime: Runtime) -> dict[str, Any]:
    """The body is the file. Its name is in a header, since an address may be logged."""
    # A page on another site cannot send this type without a preflight, which is never granted.
    if request.headers.get("content-type") != "application/octet-stream":
        raise RefusalError("unsupported_encoding", "Send the file as application/octet-stream.")
    team = request.query_params.get("team")
    if team not in runtime.config.teams:
        raise RefusalError("invalid_request", "`team` must name a team of the config.")
    policy, data = runtime.policies.get(team), await _body(request, runtime)
    jobs = Jobs(runtime.files, team, "the console")
    pieces, masked = await try_file(jobs, policy, data, unquote(request.headers.get("x-name", "")))

    before: list[dict[str, str]] = []
    if pieces and isinstance(pieces[0], File):
        before = await _pictures(jobs, File(data, pieces[0].media_type))
    elif masked.texts:
        before = [_text(masked.texts[0])]
    after = []
    for piece in pieces:
        after += await _pictures(jobs, piece) if isinstance(piece, File) else [_text(piece)]
    return {
        "policy": policy.name,
        "observing": policy.observing,
        "hidden": masked.counts,
        "before": before,
        "after": after,  # empty if the file goes unread
    }


async def _body(request: Request, runtime: Runtime) -> bytes:
    body = bytearray()
    async with asyncio.timeout(runtime.limits.client_timeout):
        async for chunk in request.stream():
            body += chunk
            if len(body) > runtime.limits.body_size:
                raise too_large(runtime.limits.body_size)
    return bytes(body)


def _text(text: str) -> dict[str, str]:
    return {"text": text[:_CHARACTERS_SHOWN] + "\n…" * (len(text) > _CHARACTERS_SHOWN)}


async def _pictures(jobs: Jobs, file: File) -> list[dict[str, str]]:
    """A picture, or the first pages of a PDF. The browser is never given the original to parse."""
    from proxy.attachments.images import rebuild_image
    from proxy.attachments.pdf.preview import preview_pages

    source = source_of(file.data)
    if file.is_image:
        return [{"picture": File(*await jobs.run(rebuild_image, source, ())).as_data_url()}]
    pages, count = await jobs.run(preview_pages, source, _PAGES_SHOWN)
    shown = [{"picture": File(page, "image/png").as_data_url()} for page in pages]
    return shown + [_text(f"The first {len(pages)} of {count} pages.")] * (count > len(pages))
