"""What becomes of an uploaded file's bytes. Each kind takes them in and gives what may leave."""

from abc import ABC, abstractmethod
from functools import partial
from pathlib import PurePosixPath
from typing import Final, NamedTuple

from proxy.apis import jsonio
from proxy.apis.base import Api
from proxy.apis.framing.jsonl import Line, Lines, at_line
from proxy.apis.jsonio import JsonObject
from proxy.apis.native import Native
from proxy.apis.openai import batches
from proxy.apis.openai.chat import Chat
from proxy.apis.openai.embeddings import Embeddings
from proxy.apis.openai.responses import Responses
from proxy.apis.openai.responses.references import continued, unreadable_items
from proxy.apis.prompt import Prompt
from proxy.attachments.kinds import TYPE_BY_SUFFIX
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.relay.bodies import too_large
from proxy.relay.files.maps import Kept
from proxy.relay.files.masker import UploadMasker
from proxy.scopes.base import Scope, embeddings_scope
from proxy.tokens.styles import HASH

MOST_LINES: Final = 500_000  # ten times OpenAI's limit; each takes a little memory


def suffix_of(filename: str) -> str:
    """Only a well-known one, since it leaves unread."""
    suffix = PurePosixPath(filename).suffix.lower()
    return suffix if suffix in TYPE_BY_SUFFIX else ""


class Content(ABC):
    """Takes a file's bytes as they arrive, and gives those that may leave."""

    def __init__(self, masker: UploadMasker) -> None:
        self._masker = masker
        self._context = masker.context

    @abstractmethod
    async def feed(self, data: bytes) -> bytes: ...

    async def finish(self) -> bytes:
        return b""


class Unread(Content):
    """A file that the policy allows to go as it is."""

    async def feed(self, data: bytes) -> bytes:
        return data


class Buffered(Content):
    """Masked whole, so that what is found once is hidden throughout."""

    def __init__(self, masker: UploadMasker) -> None:
        super().__init__(masker)
        self._raw = bytearray()

    async def feed(self, data: bytes) -> bytes:
        self._raw += data
        self._context.client.weigh(len(self._raw))
        if len(self._raw) > (limit := self._context.limits.body_size):
            raise too_large(limit)
        return b""


class Document(Buffered):
    """UTF-8 text, masked in a corpus whatever the policy says about attachments."""

    async def finish(self) -> bytes:
        try:
            body = {"text": self._raw.decode("utf-8-sig")}
            if "\0" in body["text"]:  # UTF-16 without a byte-order mark
                raise ValueError
        except ValueError:
            problem = "The file is not UTF-8 text, so it cannot be scanned. Save it as UTF-8."
            raise RefusalError("not_inspectable", problem) from None
        await self._masker.mask(Native().read(body))
        await self._masker.record()
        return body["text"].encode()


class _ParsedLine(NamedTuple):
    number: int
    record: JsonObject
    prompt: Prompt
    api: Api | None = None  # tells the model about tokens
    scope: Scope | None = None  # if not the upload's own

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class _JsonLines(Content):
    def __init__(self, masker: UploadMasker) -> None:
        super().__init__(masker)
        self._lines = Lines(self._context.limits.body_size)

    async def feed(self, data: bytes) -> bytes:
        return await self._block(self._lines.feed(data))

    async def finish(self) -> bytes:
        return await self._block(self._lines.finish())

    async def _block(self, lines: list[Line]) -> bytes:
        if not lines:
            return b""
        parsed = await self._context.compute(partial(self._parse, lines))
        records = await self._mask(parsed)
        await self._masker.record()
        return await self._context.compute(partial(_as_lines, records))

    def _parse(self, lines: list[Line]) -> list[_ParsedLine]:
        parsed = []
        for number, raw in lines:
            with at_line(number):
                parsed.append(self._read(jsonio.parse_request(raw), number))
        return parsed

    async def _mask_line(self, line: _ParsedLine) -> MaskResult:
        with at_line(line.number):
            return await self._masker.mask(line.prompt, line.api, line.scope)

    @abstractmethod
    def _read(self, record: JsonObject, number: int) -> _ParsedLine: ...

    @abstractmethod
    async def _mask(self, lines: list[_ParsedLine]) -> list[JsonObject]:
        """The records that take these lines' place."""


def _as_lines(records: list[JsonObject]) -> bytes:
    return b"".join(jsonio.dumps(record) + b"\n" for record in records)


class Records(_JsonLines):
    """Data for fine-tuning or evaluation."""

    def _read(self, record: JsonObject, number: int) -> _ParsedLine:
        prompt = Chat().read(record) if "messages" in record else Native().read({"json": record})
        return _ParsedLine(number, record, prompt)

    async def _mask(self, lines: list[_ParsedLine]) -> list[JsonObject]:
        records = []
        for line in lines:
            await self._mask_line(line)
            body = line.prompt.body
            records.append(body if body is line.record else body["json"])
        return records


class BatchInput(_JsonLines):
    def __init__(self, masker: UploadMasker) -> None:
        super().__init__(masker)
        self.map = masker.new_map()
        self._seen: set[str] = set()  # keyed hashes of the ids
        # Hash ids, which no token in an unseen earlier turn can share.
        self._unmapped = Scope(masker.scope.numbering._replace(style=HASH))

    def _read(self, record: JsonObject, number: int) -> _ParsedLine:
        endpoint, policy = batches.endpoint_of(record), self._context.policy
        passed = policy.passes_route("POST", endpoint)
        api = None if passed else batches.ENDPOINTS.get(endpoint)
        if api is None and not passed:
            raise RefusalError(
                "not_inspectable",
                f"Its `url` is none of {', '.join(batches.ENDPOINTS)}. To send it unread, list "
                f"that route under `pass_routes` in policy {policy.name}.",
            )
        prompt = batches.read_line(record, api)
        prompt.add(record["custom_id"], record, "custom_id")
        return _ParsedLine(number, record, prompt, api, self._scope_for(api, record["body"]))

    def _scope_for(self, api: Api | None, body: JsonObject) -> Scope | None:
        if isinstance(api, Embeddings):
            return embeddings_scope(self._context.access)
        named = [continued(body), *unreadable_items(body)] if isinstance(api, Responses) else []
        unseen = False
        for reference in filter(None, named):
            link = self._context.vault.get_link(reference.kind, reference.name)
            foreign = link and link.team != self._context.caller.team.name
            if foreign or (link and not reference.is_reasoning):
                raise RefusalError(
                    "unknown_chain",
                    f"A batch cannot go on from this stored {reference.kind}, whose values it "
                    "would neither hide nor restore. Send the earlier turns as `input`.",
                )
            unseen |= not reference.is_reasoning
        return self._unmapped if unseen else None

    async def _mask(self, lines: list[_ParsedLine]) -> list[JsonObject]:
        await self._masker.keep(self.map, [await self._mask_request(line) for line in lines])
        return [line.record for line in lines]

    async def _mask_request(self, line: _ParsedLine) -> Kept:
        record, own_name = line.record, line.record["custom_id"]
        masked = await self._mask_line(line)
        if line.api and not line.api.has_model_text:
            masked = MaskResult()  # nothing is restored in its result, so nothing is kept
        if record["custom_id"] != own_name:
            record["custom_id"] = self._masker.conceal(own_name, masked)
        with at_line(line.number):
            self._claim(record["custom_id"])
        endpoint = batches.endpoint_of(record) if line.api else ""
        return Kept(record["custom_id"], endpoint, masked)

    def _claim(self, name: str) -> None:
        """Two lines of one name could be given each other's values."""
        digest = self._masker.pseudonym(name)
        if digest in self._seen:
            raise RefusalError("invalid_request", "An earlier line has the same `custom_id`.")
        if len(self._seen) >= MOST_LINES:
            raise RefusalError("request_too_large", f"A batch holds at most {MOST_LINES} requests.")
        self._seen.add(digest)
