"""The page that a browser gets in place of the console when it is not let in."""

from collections.abc import Mapping
from typing import Final

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

_PAGE: Final = """<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>{title} · Coatcheck</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="console/static/base.css">
  <main><div class="card empty"><h1>{title}</h1><p class="quiet">{help}</p></div></main>
</html>
"""
_HOW_TO_ENTER: Final = (
    "The password is the <code>admin_key</code> of the server's config, with any user name. "
    '<a href="?again">Enter the key</a>.'
)
_LOOPBACK_ONLY: Final = (
    "To open it from another machine or through a reverse proxy, "
    "set <code>admin_key</code> in the server's config."
)


def page(request: Request, refusal: Response, headers: Mapping[str, str]) -> Response:
    """`refusal` is what a script would get."""
    challenge = refusal.headers.get("www-authenticate")
    if challenge is None:
        text = _PAGE.format(title="The console is served on loopback only", help=_LOOPBACK_ONLY)
        return HTMLResponse(text, 403, headers)
    gave_a_key = "authorization" in request.headers
    title = "That admin key is wrong" if gave_a_key else "The console needs the admin key"
    text = _PAGE.format(title=title, help=_HOW_TO_ENTER)
    if gave_a_key and "again" not in request.query_params:
        return HTMLResponse(text, 403, headers)  # on a 401, a browser would only prompt again
    return HTMLResponse(text, 401, {**headers, "www-authenticate": challenge})
