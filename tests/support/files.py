"""Files and Batches as a provider keeps them."""

import email.policy
import itertools
import json
from email.parser import BytesParser
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from aiohttp import web

from tests.support import chat


def line(custom_id, content, url="/v1/chat/completions", **options):
    """`content` is a request's body, or the text of one user message."""
    if isinstance(content, str):
        content = {"model": "m", "messages": [chat.user(content)], **options}
    return {"custom_id": custom_id, "method": "POST", "url": url, "body": content}


def jsonl(lines):
    return b"".join(json.dumps(each).encode() + b"\n" for each in lines)


def parsed(content):
    return [json.loads(raw) for raw in content.split(b"\n") if raw]


def parts_of(received):
    """The form's parts by name, read by another parser than the proxy's."""
    head = f"content-type: {received.headers['content-type']}\r\n\r\n".encode()
    form = BytesParser(policy=email.policy.HTTP).parsebytes(head + received.raw)
    assert not form.defects
    return {p.get_param("name", header="content-disposition"): p for p in form.iter_parts()}


def says(content=None, calls=()):
    return chat.reply(SimpleNamespace(json={}), content, calls)


def echo(request):
    return says(request["body"]["messages"][-1]["content"])


def start(client, lines, **options):
    file = client.files.create(file=("in.jsonl", jsonl(lines)), purpose="batch")
    return start_from(client, file.id, **options)


def start_from(client, file_id, **options):
    return client.batches.create(
        input_file_id=file_id, endpoint="/v1/chat/completions", completion_window="24h", **options
    )


def results(client, batch, which="output_file_id"):
    file_id = getattr(client.batches.retrieve(batch.id), which)
    return {each["custom_id"]: each for each in parsed(client.files.content(file_id).content)}


def texts(client, batch):
    found = results(client, batch).items()
    return {name: r["response"]["body"]["choices"][0]["message"]["content"] for name, r in found}


class Store:
    """A provider's `answer`. `model(line)` gives the body of a line's result."""

    def __init__(self, model=echo):
        self.model = model
        self.objects, self.contents = {}, {}
        self._numbers = itertools.count(1)

    @property
    def uploaded(self):
        """The content of the latest file from a client."""
        *_, last = (o for o in self.objects.values() if o.get("purpose") not in _NOT_UPLOADS)
        return self.contents[last["id"]]

    def __call__(self, received):
        url = urlsplit(received.path)
        kind, *rest = url.path.split("/")[2:]
        if not rest and received.method == "GET":
            return self._page("file" if kind == "files" else "batch", dict(parse_qsl(url.query)))
        if not rest:
            return self._upload(received) if kind == "files" else self._run(received.json)
        if rest[0] not in self.objects:
            return web.json_response({"error": {"message": "No such object."}}, status=404)
        if received.method == "DELETE":
            del self.objects[rest[0]]
            return {"id": rest[0], "object": "file", "deleted": True}
        if rest[1:] == ["content"]:
            return web.Response(body=self.contents[rest[0]])
        return self.objects[rest[0]] | ({"status": "cancelling"} if rest[1:] else {})

    def add_file(self, filename, purpose, content):
        name = f"file-{next(self._numbers)}"
        self.contents[name] = content
        described = {"id": name, "object": "file", "filename": filename, "purpose": purpose}
        self.objects[name] = described | {"bytes": len(content)}
        return self.objects[name]

    def _upload(self, received):
        parts = parts_of(received)
        purpose, content = (parts[name].get_payload(decode=True) for name in ("purpose", "file"))
        return self.add_file(parts["file"].get_filename(), purpose.decode(), content)

    def _run(self, request):
        """Results come in reverse order, and only a later look at the batch names their files."""
        name = f"batch_{next(self._numbers)}"
        outcomes = {"output": [], "error": []}
        for each in reversed(parsed(self.contents[request["input_file_id"]])):
            body = self.model(each)
            kind, status = ("error", 400) if body.get("error") else ("output", 200)
            response = {"status_code": status, "request_id": "r", "body": body}
            result = {"id": "batch_req_1", "custom_id": each["custom_id"], "response": response}
            outcomes[kind].append(result | {"error": None})
        batch = {"id": name, "object": "batch", "status": "validating", **request}
        self.objects[name] = batch | {"status": "completed"}
        for kind, found in outcomes.items():
            if found:
                file = self.add_file(f"{name}_{kind}.jsonl", "batch_output", jsonl(found))
                self.objects[name][f"{kind}_file_id"] = file["id"]
        return batch

    def _page(self, kind, query):
        names = [name for name, each in self.objects.items() if each["object"] == kind]
        names = names[names.index(query["after"]) + 1 :] if "after" in query else names
        page = names[: int(query.get("limit", 100))]
        ends = {"first_id": page[0], "last_id": page[-1]} if page else {}
        data = [self.objects[name] for name in page]
        return {"object": "list", "data": data, "has_more": page != names, **ends}


_NOT_UPLOADS = (None, "batch_output")
