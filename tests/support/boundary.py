"""The boundaries without a server."""

import json
import tempfile
from functools import cache
from pathlib import Path

import yaml

from proxy.apis.base import Call
from proxy.apis.openai.chat import Chat
from proxy.masking.cache import SpanCache
from proxy.masking.plan import mask_alone
from proxy.masking.scan import PromptScan
from proxy.policy.loading import load_policy
from proxy.restoring.reply import ReplyRestorer
from proxy.tokens.minting import Signer
from tests.support.attachments import read_attachments
from tests.support.chat import user


def policy_of(**content):
    """Extends `default`. Names are off unless asked for, so that no test hangs on the tagger."""
    return _load(yaml.safe_dump({"extends": "default", "detect": {"names": "off"}, **content}))


@cache
def _load(text):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "own.yaml").write_text(text)
        return load_policy("own", Path(folder))


class Turn:
    """A chat request, masked. `request` is a text, a list of texts and messages, or a body."""

    def __init__(self, request, *, identity="caller", **policy):
        request = [request] if isinstance(request, str) else request
        if isinstance(request, list):
            request = {"messages": [user(m) if isinstance(m, str) else m for m in request]}
        self.policy = policy_of(**{"tokens": {"note": "never"}, **policy})
        self.body = json.loads(json.dumps(request))
        prompt = Chat().read(self.body)
        read_attachments(prompt, self.policy)
        scan = PromptScan(prompt, self.policy, SpanCache())
        self.masking, self.masked = mask_alone(scan, Signer(b"key", identity), Chat())
        self.restorer = self.new_restorer()

    def new_restorer(self):
        return ReplyRestorer(self.masked, self.policy)

    @property
    def sent(self):
        return [message.get("content") for message in self.body["messages"]]

    @property
    def text(self):
        return self.sent[-1]

    @property
    def entries(self):
        return list(self.masked.shown.values())

    @property
    def values(self):
        return [entry.value for entry in self.entries]

    def token(self, value):
        return next(entry.token for entry in self.entries if entry.value == value)

    def tokenised(self, text):
        for entry in sorted(self.entries, key=lambda entry: -len(entry.value)):
            text = text.replace(entry.value, entry.token)
        return text

    def display(self, *pieces):
        channel = self.restorer.channel()
        return "".join(map(channel.feed, pieces)) + channel.flush()

    def call_text(self, tool, arguments, **options):
        holder = {"input": arguments}
        self.restorer.calls([Call(tool, holder, "input", **options)])
        return holder["input"]

    def call(self, tool, **arguments):
        return json.loads(self.call_text(tool, json.dumps(arguments)))

    def decisions(self):
        return [(d.kind, d.label, d.destination, d.action) for d in self.restorer.take_decisions()]
