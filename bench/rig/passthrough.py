"""The floor: a proxy that reads nothing, on Coatcheck's HTTP stack or on bare aiohttp."""

import sys
from functools import cache

import aiohttp
import httpx
import uvicorn
from httpx_aiohttp import AiohttpTransport
from sse_starlette import EventSourceResponse
from starlette.responses import Response

_JSON = {"content-type": "application/json"}
_EVENTS = "text/event-stream"


@cache
def session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4))


@cache
def client() -> httpx.AsyncClient:
    return httpx.AsyncClient(transport=AiohttpTransport(client=session()), timeout=None)


async def read_body(receive) -> bytes:
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    return bytes(body)


async def on_httpx(scope, receive, send) -> None:
    url, body = sys.argv[2] + scope["path"], await read_body(receive)
    request = httpx.Request("POST", url, content=body, headers=_JSON)
    reply = await client().send(request, stream=True)
    if reply.headers["content-type"] == _EVENTS:
        response = EventSourceResponse(reply.aiter_bytes(), reply.status_code, ping=0)
    else:
        response = Response(await reply.aread(), reply.status_code, _JSON)
    await response(scope, receive, send)


async def on_aiohttp(scope, receive, send) -> None:
    url, body = sys.argv[2] + scope["path"], await read_body(receive)
    async with session().post(url, data=body, headers=_JSON) as reply:
        headers = [(b"content-type", reply.content_type.encode())]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        while chunk := await reply.content.readany():
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": b""})


if __name__ == "__main__":
    app = {"httpx": on_httpx, "aiohttp": on_aiohttp}[sys.argv[3]]
    uvicorn.run(app, port=int(sys.argv[1]), lifespan="off", log_level="error", backlog=4096)
