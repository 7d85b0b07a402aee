"""How each agent's tools are called, and how it prints a file for the model."""

import json
import re

from tests.support import anthropic, chat, responses


def _behind(gutter, printed):
    return "".join(f"{line}\n" for line in re.findall(f"(?m)^{gutter}(.*)$", printed))


def _text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content)


class Messages:
    """Anthropic's API."""

    def results(self, body):
        blocks = (
            b for m in body["messages"] if isinstance(m["content"], list) for b in m["content"]
        )
        return [_text_of(block["content"]) for block in blocks if block["type"] == "tool_result"]

    def reply(self, received, call):
        return anthropic.reply(received, anthropic.tool_use(*call, responses.new_id("toolu")))

    def say(self, received, text):
        return anthropic.reply(received, anthropic.text(text))


class ChatCompletions:
    def results(self, body):
        return [_text_of(m["content"]) for m in body["messages"] if m["role"] == "tool"]

    def reply(self, received, call):
        return chat.reply(received, None, [chat.call(*call, responses.new_id("call"))])

    def say(self, received, text):
        return chat.reply(received, text)


class Responses:
    def results(self, body):
        outputs = (item for item in body["input"] if item.get("type", "").endswith("call_output"))
        return [_text_of(item["output"]) for item in outputs]

    def reply(self, received, call):
        name, script = call
        call_id = responses.new_id("call")
        item = responses.item("custom_tool_call", call_id=call_id, name=name, input=script)
        return responses.reply(received, item)

    def say(self, received, text):
        return responses.reply(received, responses.message(text))


class ClaudeCode:
    def __init__(self, folder):
        self._folder = folder

    def read(self, name):
        return "Read", {"file_path": f"{self._folder}/{name}"}

    def text_in(self, printed):
        return _behind(r" *\d+[\t→]", printed).removesuffix("\n")  # it numbers the empty last line

    def write(self, name, text):
        return "Write", {"file_path": f"{self._folder}/{name}", "content": text}

    def add_line(self, name, after, added):
        change = {"old_string": after, "new_string": f"{after}\n{added}"}
        return "Edit", {"file_path": f"{self._folder}/{name}", **change}

    def shell(self, command):
        return "Bash", {"command": command}


class Opencode:
    def __init__(self, folder):
        self._folder = folder

    def read(self, name):
        return "read", {"filePath": f"{self._folder}/{name}"}

    def text_in(self, printed):
        return _behind(r"\d+: ", printed)

    def write(self, name, text):
        return "write", {"filePath": f"{self._folder}/{name}", "content": text}

    def add_line(self, name, after, added):
        change = {"oldString": after, "newString": f"{after}\n{added}"}
        return "edit", {"filePath": f"{self._folder}/{name}", **change}

    def shell(self, command):
        return "bash", {"command": command}


class Codex:
    """Its one tool runs a script, which calls the others."""

    def read(self, name):
        return self.shell(f"nl -ba {name}")

    def text_in(self, printed):
        return _behind(r" *\d+\t", printed)

    def write(self, name, text):
        return self._patch(f"*** Add File: {name}", *(f"+{line}" for line in text.splitlines()))

    def add_line(self, name, after, added):
        return self._patch(f"*** Update File: {name}", "@@", f" {after}", f"+{added}")

    def shell(self, command):
        call = f"tools.exec_command({{cmd: {json.dumps(command)}, login: false}})"
        return "exec", f"const result = await {call};\ntext(result.output);"

    def _patch(self, *lines):
        patch = "\n".join(("*** Begin Patch", *lines, "*** End Patch"))
        return "exec", f"text(await tools.apply_patch({json.dumps(patch)}));"


class Aider:
    """It has no tools: files come in the prompt, and edits go in the reply's text."""

    def text_in(self, prompt, name):
        return re.search(rf"(?ms)^{re.escape(name)}\n```\n(.*?)^```$", prompt)[1]

    def write(self, name, text):
        return self._replace(name, "", text)

    def add_line(self, name, after, added):
        return self._replace(name, f"{after}\n", f"{after}\n{added}\n")

    def _replace(self, name, old, new):
        return f"{name}\n```\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n```\n"
