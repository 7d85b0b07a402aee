"""CPU time, as ratios within one run."""

import asyncio
import base64
import random
import time
from collections.abc import Awaitable, Callable
from functools import partial

import pypdfium2
from rapidocr import RapidOCR

from bench.attachments import samples
from bench.attachments.inline import inline_jobs
from bench.rig.client import table
from proxy.apis.openai.chat import Chat
from proxy.attachments.images import read_image
from proxy.attachments.pdf.writing import encode_page
from proxy.masking.cache import SpanCache
from proxy.masking.plan import mask_alone
from proxy.masking.scan import scan_prompt
from proxy.policy.policy import Policy
from proxy.relay.attachments.step import Attachments
from proxy.tokens.minting import Signer

_PAGES, _ROUNDS = 10, 6


async def _cpu_ms(work: Callable[[], Awaitable[object]]) -> float:
    began = time.process_time()
    await work()
    return (time.process_time() - began) * 1000


class _Turns:
    """Masks chat requests with one file each, and keeps what a server keeps between them."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._jobs, self._spans = policy, inline_jobs()[0], SpanCache()

    async def mask(self, encoded: str) -> None:
        part = {"type": "file", "file": {"file_data": encoded}}
        prompt = Chat().read({"messages": [{"role": "user", "content": [part]}]})
        attachments = Attachments(prompt, self._policy, self._jobs, {})
        await attachments.read()
        assert attachments.refusal is None
        _, masked = mask_alone(scan_prompt(prompt, self._policy, self._spans), Signer(b"bench"))
        await attachments.write(masked)

    async def first_and_again(self, data: bytes) -> tuple[float, float]:
        turn = partial(self.mask, base64.b64encode(data).decode())
        return await _cpu_ms(turn), await _cpu_ms(turn)


async def _render_and_encode(data: bytes) -> None:
    """At the same resolution and in the same encoding as a masked page."""
    for page in pypdfium2.PdfDocument(data):
        encode_page(page.render(150 / 72, rev_byteorder=True).to_pil(), lossy=False)


async def report(policy: Policy, seed: int) -> None:
    rng, turns = random.Random(seed), _Turns(policy)
    # With its default of a thread for each core, its CPU time would include their waiting.
    one_thread = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"}
    stock = RapidOCR(params=one_thread)
    small = samples.picture(rng, "light", 14, samples.lines(rng)[:2]).data
    stock(small)  # so that each has loaded its models
    await turns.first_and_again(small)
    await turns.first_and_again(samples.text_pdf(rng, 1))

    first = again = plain = 0.0
    for _ in range(_ROUNDS):
        pdf = samples.text_pdf(rng, _PAGES)
        costs = await turns.first_and_again(pdf)
        first, again = first + costs[0], again + costs[1]
        plain += await _cpu_ms(partial(_render_and_encode, pdf))
    pages = _PAGES * _ROUNDS
    rows = [
        ("A page of a text PDF", first / pages, "Rendering and encoding it", plain / pages),
        ("The same PDF again, a page", again / pages, "Its first time", first / pages),
    ]
    dense = samples.dense_screenshot(rng).data
    scan = samples.picture(rng, "scan", 22, samples.lines(rng) * 2, (1240, 1754)).data
    for name, data in (("a dense full HD screenshot", dense), ("an A4 scan", scan)):
        own = await _cpu_ms(partial(asyncio.to_thread, read_image, data))
        theirs = await _cpu_ms(partial(asyncio.to_thread, stock, data))
        rows.append((f"OCR of {name}", own, "Stock RapidOCR", theirs))
    first, again = await turns.first_and_again(dense)
    rows.append(("The screenshot again", again, "Its first time", first))
    header = ["Work", "CPU, ms", "Compared with", "CPU, ms", "Ratio"]
    print(table(header, *([*row, row[1] / row[3]] for row in rows)))
