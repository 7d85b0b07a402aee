"""A model that follows a script, and knows the files only as the agent showed them to it."""

from aiohttp import web

from tests.agents.dialects import Aider
from tests.agents.repo import FILES
from tests.support import chat

DONE = "All done."


class Model:
    """`script` is a generator that yields tool calls, and is sent the result of each."""

    def __init__(self, api, script):
        self._api = api
        self._script = script

    def __call__(self, received):
        if received.method != "POST":
            return web.Response(status=404)
        if not _offers_tools(received.json):  # a request for a title, say
            return self._api.say(received, "A task")
        results = self._api.results(received.json)
        try:
            call = self._script.send(results[-1] if results else None)
        except StopIteration:
            return self._api.say(received, DONE)
        return self._api.reply(received, call)


def _offers_tools(body):
    return "tools" in body or "input" in body


def copy_and_edit(agent):
    """Reads each file, writes what it saw to a copy, and adds a line to the original."""
    for file in FILES:
        seen = agent.text_in((yield agent.read(file.name)))
        yield agent.write(f"copy/{file.name}", seen)
        yield agent.add_line(file.name, _line_to_quote(file, seen), file.added)


def copy_and_edit_in_text(received):
    """The same for aider, in one reply."""
    aider, edits = Aider(), []
    prompt = "\n".join(message["content"] for message in received.json["messages"])
    for file in FILES:
        seen = aider.text_in(prompt, file.name)
        edits.append(aider.write(f"copy/{file.name}", seen))
        edits.append(aider.add_line(file.name, _line_to_quote(file, seen), file.added))
    return chat.reply(received, "\n".join((*edits, DONE)))


def _line_to_quote(file, seen):
    """Counted from the end, since one token may stand for all the lines of a key."""
    return seen.split("\n")[file.line - len(file.text.split("\n"))]
