"""One tool loop in each API's own shapes, for tests that must hold on all of them."""

import json

from tests.support import anthropic, bedrock, chat, gemini, responses


class Conversation:
    """`reply` is a provider's text with a call to `run`, and `replay` the client's next turns."""

    def __repr__(self):
        return type(self).__name__

    def headers(self, key):
        return {"authorization": f"Bearer {key}"}

    def user(self, text):
        return chat.user(text)

    def body(self, turns):
        return {"model": "m", "max_tokens": 9, "messages": turns}


class Chat(Conversation):
    path = "/v1/chat/completions"

    def reply(self, received, text, arguments):
        return chat.reply(received, text, [chat.call("run", arguments)])

    def read(self, reply):
        message = reply["choices"][0]["message"]
        return message["content"], json.loads(message["tool_calls"][0]["function"]["arguments"])

    def replay(self, reply, result):
        return reply["choices"][0]["message"], {"role": "tool", "content": result}


class Responses(Conversation):
    path = "/v1/responses"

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

    def reply(self, received, text, arguments):
        return anthropic.reply(received, anthropic.text(text), anthropic.tool_use("run", arguments))

    def read(self, reply):
        return reply["content"][0]["text"], reply["content"][1]["input"]

    def replay(self, reply, result):
        block = {"type": "tool_result", "tool_use_id": "toolu_1", "content": result}
        return {"role": "assistant", "content": reply["content"]}, chat.user([block])


class Gemini(Conversation):
    path = gemini.GENERATE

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
