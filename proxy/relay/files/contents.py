"""What becomes of an uploaded file's bytes. Each kind takes them in and gives what may leave."""

import codecs
import mimetypes
from abc import ABC, abstractmethod
from pathlib import PurePosixPath
from typing import Final

from proxy.apis import jsonio
from proxy.apis.base import Api
from proxy.apis.framing.jsonl import Line, Lines, at_line
from proxy.apis.framing.multipart import Part
from proxy.apis.jsonio import JsonObject
from proxy.apis.native import Native
from proxy.apis.openai import batches
from proxy.apis.openai.chat import Chat
from proxy.apis.openai.embeddings import Embeddings
from proxy.apis.openai.responses import Responses
from proxy.apis.openai.responses.references import continued, unreadable_items
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.relay.bodies import too_large
from proxy.relay.files.maps import Kept
from proxy.relay.files.masker import Job, Masker, Numbering

SNIFFED: Final = 8 * 1024  # bytes that decide whether a file is text
MOST_LINES: Final = 500_000  # ten times OpenAI's limit; each takes a little memory
TYPE_BY_SUFFIX: Final = mimetypes.MimeTypes().types_map[True] | {
    ".jsonl": "application/jsonl",
    ".md": "text/markdown",
    **dict.fromkeys((".docx", ".pptx", ".xlsx"), "application/octet-stream"),
}
_ENCODED_IN_ASCII = (b"%PDF", b"%!PS", b"{\\rtf")  # they decode as text, but do not read as it


def suffix_of(filename: str) -> str:
    """Only a well-known one, since it leaves unread."""
    suffix = PurePosixPath(filename).suffix.lower()
    return suffix if suffix in TYPE_BY_SUFFIX else ""


class Content(ABC):
    def __init__(self, masker: Masker) -> None:
        self._masker = masker
        self._context = masker.context

    @abstractmethod
    async def feed(self, data: bytes) -> bytes: ...

    async def finish(self) -> bytes:
        return b""


class Attachment(Content):
    async def feed(self, data: bytes) -> bytes:
        return data


class Document(Content):
    """Masked whole, so that what is found once is hidden throughout."""

    def __init__(self, masker: Masker) -> None:
        super().__init__(masker)
        self._raw = bytearray()

    async def feed(self, data: bytes) -> bytes:
        self._raw += data
        self._context.client.weigh(len(self._raw))
        if len(self._raw) > (limit := self._context.runtime.limits.body_size):
            raise too_large(limit)
        return b""

    async def finish(self) -> bytes:
        return await self._masker.step(self._masked)

    def _masked(self) -> bytes:
        try:
            body = {"text": self._raw.decode("utf-8-sig")}
            if "\0" in body["text"]:  # UTF-16 without a byte-order mark
                raise ValueError
        except ValueError:
            problem = "The file is not UTF-8 text, so it cannot be scanned. Save it as UTF-8."
            raise RefusalError("not_inspectable", problem) from None
        self._masker.mask([Job(Native().read(body))])
        return body["text"].encode()


class _JsonLines(Content):
    def __init__(self, masker: Masker) -> None:
        super().__init__(masker)
        self._lines = Lines(self._context.runtime.limits.body_size)

    async def feed(self, data: bytes) -> bytes:
        return await self._block(self._lines.feed(data))

    async def finish(self) -> bytes:
        return await self._block(self._lines.finish())

    async def _block(self, lines: list[Line]) -> bytes:
        return await self._masker.step(lambda: self._masked(lines)) if lines else b""

    def _masked(self, lines: list[Line]) -> bytes:
        records, jobs = [], []
        for number, raw in lines:
            with at_line(number):
                records.append(jsonio.parse_request(raw))
                jobs.append(self._job(records[-1], number))
        return b"".join(jsonio.dumps(record) + b"\n" for record in self._mask(records, jobs))

    @abstractmethod
    def _job(self, record: JsonObject, number: int) -> Job: ...

    @abstractmethod
    def _mask(self, records: list[JsonObject], jobs: list[Job]) -> list[JsonObject]: ...


class Records(_JsonLines):
    """Data for fine-tuning or evaluation."""

    def _job(self, record: JsonObject, number: int) -> Job:
        prompt = Chat().read(record) if "messages" in record else Native().read({"json": record})
        return Job(prompt, line=number)

    def _mask(self, records: list[JsonObject], jobs: list[Job]) -> list[JsonObject]:
        self._masker.mask(jobs)
        bodies = zip(records, (job.prompt.body for job in jobs), strict=True)
        return [record if body is record else body["json"] for record, body in bodies]


class BatchInput(_JsonLines):
    def __init__(self, masker: Masker) -> None:
        super().__init__(masker)
        self.map = masker.new_map()
        self._seen: set[str] = set()  # keyed hashes of the ids
        self._embedding = Numbering(self._context.signer("embeddings"), "hash")
        self._unmapped = masker.own._replace(style="hash")  # shares no id with an unseen token

    def _job(self, record: JsonObject, number: int) -> Job:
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
        return Job(prompt, api, number, self._numbering(api, record["body"]))

    def _numbering(self, api: Api | None, body: JsonObject) -> Numbering | None:
        if isinstance(api, Embeddings):
            return self._embedding
        named = [continued(body), *unreadable_items(body)] if isinstance(api, Responses) else []
        unseen = False
        for reference in filter(None, named):
            link = self._context.runtime.state.vault.get_link(reference.kind, reference.name)
            foreign = link and link.team != self._context.caller.team.name
            if foreign or (link and not reference.is_reasoning):
                raise RefusalError(
                    "unknown_chain",
                    f"A batch cannot go on from this stored {reference.kind}, whose values it "
                    "would neither hide nor restore. Send the earlier turns as `input`.",
                )
            unseen |= not reference.is_reasoning
        return self._unmapped if unseen else None

    def _mask(self, records: list[JsonObject], jobs: list[Job]) -> list[JsonObject]:
        names = [record["custom_id"] for record in records]
        kept = []
        for record, name, job, masked in zip(
            records, names, jobs, self._masker.mask(jobs), strict=True
        ):
            if job.api and not job.api.has_model_text:
                masked = MaskResult()  # nothing is restored in its result, so nothing is kept
            if record["custom_id"] != name:
                record["custom_id"] = self._masker.conceal(name, masked)
            with at_line(job.line):
                self._claim(record["custom_id"])
            endpoint = batches.endpoint_of(record) if job.api else ""
            kept.append(Kept(record["custom_id"], endpoint, masked))
        self._masker.keep(self.map, kept)
        return records

    def _claim(self, name: str) -> None:
        """Two lines of one name could be given each other's values."""
        digest = self._masker.own.signer.pseudonym(name)
        if digest in self._seen:
            raise RefusalError("invalid_request", "An earlier line has the same `custom_id`.")
        if len(self._seen) >= MOST_LINES:
            raise RefusalError("request_too_large", f"A batch holds at most {MOST_LINES} requests.")
        self._seen.add(digest)


def content_for(masker: Masker, purpose: str, file: Part, start: bytes) -> Content:
    """`start` is the file's first `SNIFFED` bytes, or all of it."""
    if purpose.strip().lower() == "batch":
        return BatchInput(masker)
    policy, suffix = masker.context.policy, suffix_of(file.filename or "")
    if not _is_text(start, (file.content_type, TYPE_BY_SUFFIX.get(suffix, ""))):
        masker.mask([Job(Prompt({}, media=["a file that is not text"]))])  # the policy may refuse
        return Attachment(masker)
    if masker.corpus is None:
        raise RefusalError(
            "not_inspectable",
            "A text file outlives its request, so it is masked in a corpus. Set `tokens.corpus` in "
            f"policy {policy.name}, or name one of its `corpora` in X-Coatcheck-Corpus.",
        )
    return Records(masker) if suffix == ".jsonl" else Document(masker)


def _is_text(start: bytes, claimed_types: tuple[str, str]) -> bool:
    """Text in another encoding counts, so that it is refused rather than sent as an attachment."""
    if start.lstrip().startswith(_ENCODED_IN_ASCII):
        return False
    if any(kind.startswith(("text/", "application/json")) for kind in claimed_types):
        return True
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return False
