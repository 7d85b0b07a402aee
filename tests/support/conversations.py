"""One tool loop in each API's own shapes, for tests that must hold on all of them."""

import json

from botocore.eventstream import EventStreamBuffer

from tests.support import anthropic, bedrock, chat, gemini, responses


class Conversation:
    """`reply` is a provider's text with a call to `run`, and `replay` the client's next turns.

    `forcing` is what a body adds to force that call. `read` and `heard` give the text and the
    arguments of a whole reply and of a streamed one.
    """

    def __repr__(self):
        return type(self).__name__

    def headers(self, key):
        return {"authorization": f"Bearer {key}"}

    def user(self, text):
        return chat.user(text)

    def body(self, turns):
        return {"model": "m", "max_tokens": 9, "messages": turns}

    def streamed(self, body):
        """The path and the body that ask for a stream."""
        return self.path, {**body, "stream": True}


def _joined(pieces, key):
    return "".join(piece.get(key) or "" for piece in pieces)


class Chat(Conversation):
    path = "/v1/chat/completions"

    def forcing(self):
        return {"tool_choice": {"type": "function", "function": {"name": "run"}}}

    def heard(self, reply):
        choices = (choice for event in responses.parse(reply.text) for choice in event["choices"])
        deltas = [choice["delta"] for choice in choices]
        calls = (call["function"] for delta in deltas for call in delta.get("tool_calls", ()))
        return _joined(deltas, "content"), json.loads(_joined(calls, "arguments"))

    def reply(self, received, text, arguments):
        return chat.reply(received, text, [chat.call("run", arguments)])

    def read(self, reply):
        message = reply["choices"][0]["message"]
        return message["content"], json.loads(message["tool_calls"][0]["function"]["arguments"])

    def replay(self, reply, result):
        return reply["choices"][0]["message"], {"role": "tool", "content": result}


class Responses(Conversation):
    path = "/v1/responses"

    def forcing(self):
        return {"tool_choice": {"type": "function", "name": "run"}}

    def heard(self, reply):
        events = responses.parse(reply.text)
        text, arguments = (
            _joined(
                (event for event in events if event["type"] == f"response.{kind}.delta"), "delta"
            )
            for kind in ("output_text", "function_call_arguments")
        )
        return text, json.loads(arguments)

    def body(self, turns):
        return {"model": "m", "store": False, "input": turns}

    def reply(self, received, text, arguments):
        return responses.reply(received, responses.message(text), responses.call("run", arguments))

    def read(self, reply):
        message, call = reply["output"]
        return message["content"][0]["text"], json.loads(call["arguments"])

    def replay(self, reply, result):
        return *reply["output"], {"type": "function_call_output", "call_id": "c", "output": result}


class Anthropic(Conversation):
    path = "/v1/messages"

    def forcing(self):
        return {"tool_choice": {"type": "tool", "name": "run"}}

    def heard(self, reply):
        deltas = [event.get("delta", {}) for event in responses.parse(reply.text)]
        return _joined(deltas, "text"), json.loads(_joined(deltas, "partial_json"))

    def reply(self, received, text, arguments):
        return anthropic.reply(received, anthropic.text(text), anthropic.tool_use("run", arguments))

    def read(self, reply):
        return reply["content"][0]["text"], reply["content"][1]["input"]

    def replay(self, reply, result):
        block = {"type": "tool_result", "tool_use_id": "toolu_1", "content": result}
        return {"role": "assistant", "content": reply["content"]}, chat.user([block])


class Gemini(Conversation):
    path = gemini.GENERATE

    def forcing(self):
        return {
            "toolConfig": {
                "functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["run"]}
            }
        }

    def streamed(self, body):
        return "/v1beta/models/m:streamGenerateContent?alt=sse", body

    def heard(self, reply):
        contents = (event["candidates"][0]["content"] for event in responses.parse(reply.text))
        parts = [part for content in contents for part in content["parts"]]
        [call] = (part["functionCall"] for part in parts if "functionCall" in part)
        return _joined(parts, "text"), call["args"]

    def headers(self, key):
        return {"x-goog-api-key": key}

    def user(self, text):
        return gemini.user(text)

    def body(self, turns):
        return {"contents": turns}

    def reply(self, received, text, arguments):
        return gemini.reply(received, text, gemini.call("run", arguments))

    def read(self, reply):
        text, call = reply["candidates"][0]["content"]["parts"]
        return text["text"], call["functionCall"]["args"]

    def replay(self, reply, result):
        part = {"functionResponse": {"name": "run", "response": {"output": result}}}
        return reply["candidates"][0]["content"], gemini.user(part)


class Bedrock(Conversation):
    path = "/model/m/converse"

    def forcing(self):
        return {"toolConfig": {"toolChoice": {"tool": {"name": "run"}}}}

    def streamed(self, body):
        return f"{self.path}-stream", body

    def heard(self, reply):
        frames = EventStreamBuffer()
        frames.add_data(reply.content)
        events = [{frame.headers[":event-type"]: json.loads(frame.payload)} for frame in frames]
        return self.read(bedrock.whole(*bedrock.gathered(events)[0]))

    def user(self, text):
        return bedrock.user(text)

    def body(self, turns):
        return {"messages": turns}

    def reply(self, received, text, arguments):
        return bedrock.reply(received, text, bedrock.tool_use("run", arguments))

    def read(self, reply):
        text, call = reply["output"]["message"]["content"]
        return text["text"], call["toolUse"]["input"]

    def replay(self, reply, result):
        block = {"toolResult": {"toolUseId": "tooluse_1", "content": [{"text": result}]}}
        return reply["output"]["message"], bedrock.user(block)


APIS = [Chat(), Responses(), Anthropic(), Gemini(), Bedrock()]
