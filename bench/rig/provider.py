"""A provider that costs little. It answers with the last line of the last message.

The model's name scripts a stream: `CHUNKS@SECONDS` is that many chunks, that far apart.
`xTIMES` repeats the answer.
"""

import asyncio
import itertools
import sys

import orjson
import uvicorn

HEADER = {"id": "chatcmpl-1", "created": 1, "model": "m"}
SENTENCE = "Thanks for waiting , we have looked into the order and it is on its way ."


def event(delta: dict[str, str], finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    chunk = {**HEADER, "object": "chat.completion.chunk", "choices": [choice]}
    return b"data: " + orjson.dumps(chunk) + b"\n\n"


FILLER = [event({"content": f" {word}"}) for word in SENTENCE.split()]


async def app(scope, receive, send) -> None:
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    request = orjson.loads(body)
    answer = request["messages"][-1]["content"][-2000:].rpartition("\n")[2]
    if request["model"].startswith("x"):
        answer *= int(request["model"][1:])
    kind = b"text/event-stream" if request.get("stream") else b"application/json"
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", kind)]})
    if not request.get("stream"):
        message = {"role": "assistant", "content": answer}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        last = orjson.dumps({**HEADER, "object": "chat.completion", "choices": choices})
    else:
        count, gap = request["model"].split("@")
        for chunk in itertools.islice(itertools.cycle(FILLER), int(count)):
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await asyncio.sleep(float(gap))
        pieces = (event({"content": answer[at : at + 7]}) for at in range(0, len(answer), 7))
        last = event({"content": "\n"}) + b"".join(pieces) + event({}, "stop") + b"data: [DONE]\n\n"
    await send({"type": "http.response.body", "body": last})


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), lifespan="off", log_level="error", backlog=4096)
