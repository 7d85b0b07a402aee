"""Seeded texts. The prose and the code are Python's own manual and library, read at run time."""

import itertools
import json
import random
import sysconfig
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

_FIRST = ["Mira", "Daniel", "Priya", "Jonas", "Amara", "Lucia", "Kenji", "Fatima", "Owen", "Ingrid"]
_LAST = ["Holt", "Okafor", "Raman", "Weber", "Novak", "Ferraro", "Tanaka", "Haddad", "Lindqvist"]
_serial = itertools.count()


@cache
def _paragraphs() -> list[str]:
    blocks = (block for topic in topics.values() for block in topic.split("\n\n"))
    return sorted({" ".join(b.split()) for b in blocks if len(b) > 150 and "  " not in b[:3]})


@cache
def _code() -> str:
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return "".join(file.read_text("utf-8") for file in files)


def contact(rng: random.Random) -> str:
    """One line that holds a name, an email and a phone number."""
    first, last = rng.choice(_FIRST), rng.choice(_LAST)
    email = f"{first}.{last}{next(_serial)}@larkfield.example".lower()
    return f"Please ask {first} {last} at {email} or on +1 415 555 {rng.randrange(10**4):04}."


def prose(rng: random.Random, size: int) -> str:
    """Never the same twice."""
    parts, length = [f"Note {next(_serial)}."], 0
    while length < size:
        parts.append(rng.choice(_paragraphs()))
        length += len(parts[-1]) + 1
    return "\n".join(parts)[:size]


def letter(rng: random.Random, size: int = 2048) -> str:
    ending = contact(rng)
    return f"{prose(rng, size - len(ending) - 1)}\n{ending}"


def code(rng: random.Random, size: int) -> str:
    start = rng.randrange(len(_code()) - size)
    return f"# {next(_serial)}\n{_code()[start : start + size]}\n# end"


def history(rng: random.Random, size: int) -> list[dict[str, object]]:
    """An agent's turns: a request, a tool call, a file or a record, and an answer."""
    messages: list[dict[str, object]] = []
    while len(json.dumps(messages)) < size:
        call_id = f"call_{len(messages)}"
        function = {"name": "read", "arguments": json.dumps({"path": f"src/{call_id}.py"})}
        record = json.dumps({"id": len(messages), "body": letter(rng, 1500)})
        messages += [
            {"role": "user", "content": letter(rng, 500)},
            {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]},
            {
                "role": "tool",
                "tool_call_id": call_id,
                "content": rng.choice([code(rng, 4000), record]),
            },
            {"role": "assistant", "content": prose(rng, 700)},
        ]
    return messages


def tools(rng: random.Random, count: int) -> list[dict[str, object]]:
    def definition(number: int) -> dict[str, object]:
        arguments = {
            name: {"type": "string", "description": prose(rng, 120)}
            for name in ("path", "pattern", "mode", "reason")
        }
        schema = {"type": "object", "properties": arguments, "required": ["path"]}
        return {"name": f"tool_{number}", "description": prose(rng, 600), "parameters": schema}

    return [{"type": "function", "function": definition(number)} for number in range(count)]


def tool_loop(rng: random.Random, calls: int, size: int) -> list[dict[str, object]]:
    """One task and a long run of tool calls, whose results come to about `size` bytes."""
    messages: list[dict[str, object]] = [{"role": "user", "content": letter(rng, 500)}]
    for number in range(calls):
        arguments = json.dumps({"path": f"src/part_{number}.py", "reason": prose(rng, 60)})
        function = {"name": f"tool_{number % 40}", "arguments": arguments}
        call = {"id": f"call_{number}", "type": "function", "function": function}
        record = json.dumps({"id": number, "body": letter(rng, size // calls)})
        result = record if number % 3 == 0 else code(rng, size // calls)
        messages += [
            {"role": "assistant", "content": prose(rng, 100), "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": result},
        ]
    return messages


def phones(rng: random.Random, size: int) -> str:
    lines = (
        f"+1 415 {rng.randrange(200, 999)} {rng.randrange(10**4):04}" for _ in range(size // 16)
    )
    return "\n".join(lines)
