"""A scripted model behind Chat Completions, Responses and Messages, and a task for it."""

from proxy.apis.jsonio import member
from tests.support import anthropic, chat, responses
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL

TASK = f"I am {NAME}. Mail {EMAIL} about card {CARD}."
RECEIPT = f"Sent, with a copy to {OTHER_EMAIL}."
SUMMARY = f"{NAME}: {EMAIL} and {OTHER_EMAIL}"


def say(text):
    return None, text


def use(tool, **arguments):
    return tool, arguments


def mail_tool(mailed):
    def mail(to: str) -> str:
        """Sends mail."""
        mailed.append(to)
        return RECEIPT

    return mail


MAIL = use("mail", to="{email[0]}")
MAIL_THE_CARD = use("mail", to="{card[0]}")
SUM_UP = say("{person[0]}: {email[0]} and {email[1]}")


class Model:
    """Takes one step for each request. `{email[0]}` is the first such token that it can see."""

    def __init__(self, *steps):
        self._steps = list(steps)
        self._store = responses.Store(self._output)

    def __call__(self, received):
        if "/responses" in received.path:
            return self._store(received)
        tool, given = self._next(received.json["messages"])
        if "/messages" in received.path:
            block = anthropic.tool_use(tool, given) if tool else anthropic.text(given)
            return anthropic.reply(received, block)
        if tool is None:
            return chat.reply(received, given)
        return chat.reply(received, None, [chat.call(tool, given, responses.new_id("call"))])

    def _output(self, context):
        tool, given = self._next(context)
        action = responses.call(tool, given) if tool else responses.message(given)
        return [responses.reasoning(), action]

    def _next(self, context):
        seen = {}
        turns = [turn for turn in context if member(turn, "role") not in ("system", "developer")]
        for token in responses.tokens_in(turns):
            seen.setdefault(token[2:].partition(":")[0], []).append(token)
        tool, given = self._steps.pop(0)
        if tool is None:
            return None, given.format(**seen)
        return tool, {name: text.format(**seen) for name, text in given.items()}
