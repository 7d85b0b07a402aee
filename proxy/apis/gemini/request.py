"""Where Gemini's requests hold text, and the paths that are exempt."""

import re
from collections.abc import Sequence
from typing import Any

from proxy.apis.gemini.spelling import fields, member, repeated
from proxy.apis.jsonio import JsonObject
from proxy.apis.media import Piece
from proxy.apis.prompt import Prompt
from proxy.apis.walk import (
    Rule,
    anything,
    by,
    credential,
    document,
    encrypted,
    keep,
    message,
    one_of,
    plain_name,
    schema,
    setting,
    text,
    tool_result,
)
from proxy.apis.walk_media import media, media_url, part

_ENUM = re.compile(r"[A-Z][A-Z_]{1,63}")
_PART_SETTINGS = ("mediaResolution", "media_resolution", "thoughtSignature", "thought_signature")


def _enum(prompt: Prompt, holder: Any, key: Any) -> None:
    """A choice from one of Google's lists, such as `BLOCK_NONE`."""
    if not (isinstance(holder[key], str) and _ENUM.fullmatch(holder[key])):
        setting(prompt, holder, key)


def _parts(original: JsonObject, pieces: Sequence[Piece]) -> list[JsonObject]:
    """Spells a masked attachment. Its first file keeps the name and settings of the original."""
    name = member(original, "inlineData", "displayName")
    naming = {"displayName": name} if name else {}
    settings = {key: original[key] for key in _PART_SETTINGS if key in original}
    parts: list[JsonObject] = []
    for piece in pieces:
        if isinstance(piece, str):
            parts.append({"text": piece})
        else:
            blob = {"mimeType": piece.media_type, "data": piece.as_base64(), **naming}
            parts.append({"inlineData": blob, **settings})
            naming, settings = {}, {}
    return parts


_MEDIA: dict[str, Rule] = {
    "inlineData": fields({"data": media("file")}, otherwise=media("file")),
    "fileData": fields({"fileUri": media_url("file")}, otherwise=media_url("file")),
}
_PART_FIELDS = fields(
    {
        "text": text,
        **_MEDIA,
        "functionCall": fields({"args": document}, kept="id name"),
        # Its parts can be only files, so a masked one keeps its place and gets new bytes.
        "functionResponse": tool_result(
            fields({"response": document, "parts": repeated(fields(_MEDIA))}, kept="id name")
        ),
        "executableCode": fields({"code": text, "language": _enum}, kept="id"),
        "codeExecutionResult": fields({"output": text, "outcome": _enum}, kept="id"),
        "toolCall": fields({"args": document, "toolType": _enum}, kept="id toolName"),
        "toolResponse": fields({"response": document, "toolType": _enum}, kept="id"),
        "thoughtSignature": encrypted,
    },
    kept="thought",
    otherwise=text,
)
_FILE_PART = part(_PART_FIELDS, _parts)


def _part(prompt: Prompt, holder: Any, key: Any) -> None:
    is_result = member(holder[key], "functionResponse") is not None
    (_PART_FIELDS if is_result else _FILE_PART)(prompt, holder, key)


_CONTENT = fields(
    {"role": one_of("user model system function tool"), "parts": repeated(_part)}, otherwise=text
)
_TURN = by("role", {"model": message(_CONTENT, by_model=True)}, otherwise=message(_CONTENT))
_NAMES = repeated(keep)
_AUTHENTICATED = fields(dict.fromkeys(("apiAuth", "authConfig", "apiKey"), credential))
_RAG_STORE = fields(
    {
        "ragCorpora": _NAMES,
        "ragResources": repeated(fields({"ragFileIds": _NAMES}, kept="ragCorpus")),
    }
)
_SEARCH_APP = fields(
    {"dataStoreSpecs": repeated(fields({}, kept="dataStore"))}, kept="datastore engine"
)
# The request's `toolConfig` decides whether a function's schema binds the model.
_FUNCTION = fields(
    {
        "description": text,
        **dict.fromkeys(("parameters", "parametersJsonSchema"), schema(always_binding=True)),
        **dict.fromkeys(("response", "responseJsonSchema"), document),
    },
    kept="name",
)
_TOOL = fields(
    {
        "functionDeclarations": repeated(_FUNCTION),
        "retrieval": fields(
            {
                "externalApi": _AUTHENTICATED,
                "vertexAiSearch": _SEARCH_APP,
                "vertexRagStore": _RAG_STORE,
            }
        ),
        "fileSearch": fields({"fileSearchStoreNames": _NAMES}),
        **dict.fromkeys(("googleMaps", "parallelAiSearch", "exaAiSearch"), _AUTHENTICATED),
        "mcpServers": repeated(
            fields({"streamableHttpTransport": fields({"headers": credential})}, kept="name")
        ),
    }
)
_VOICE = fields(
    {
        "prebuiltVoiceConfig": fields({"voiceName": setting}),
        "voice": setting,
        "replicatedVoiceConfig": fields(
            dict.fromkeys(("voiceSampleAudio", "consentAudio"), media("audio"))
        ),
    }
)
_SPEECH = fields(
    {
        "voiceConfig": _VOICE,
        "multiSpeakerVoiceConfig": fields(
            {"speakerVoiceConfigs": repeated(fields({"voiceConfig": _VOICE}))}
        ),
    }
)
_OUTPUT_SCHEMA = schema(always_binding=True)
_GENERATION = fields(
    {
        **dict.fromkeys(("responseSchema", "responseJsonSchema"), _OUTPUT_SCHEMA),
        "responseFormat": repeated(fields({"text": fields({"schema": _OUTPUT_SCHEMA})})),
        "responseModalities": repeated(_enum),
        "thinkingConfig": fields({"thinkingLevel": _enum}, kept="thinkingBudget"),
        "speechConfig": _SPEECH,
    },
    kept="seed temperature topP topK maxOutputTokens presencePenalty frequencyPenalty",
)
_CALLING = fields({"mode": _enum, "allowedFunctionNames": _NAMES})

GENERATE = fields(
    {
        "tools": repeated(_TOOL),
        "toolConfig": fields({"functionCallingConfig": _CALLING}),
        "generationConfig": _GENERATION,
        "systemInstruction": message(_CONTENT),
        "contents": repeated(_TURN),
        "safetySettings": repeated(fields(dict.fromkeys(("category", "threshold"), _enum))),
        "modelArmorConfig": fields({}, kept="promptTemplateName responseTemplateName"),
        "serviceTier": _enum,
        "labels": plain_name,
    },
    kept="model cachedContent continuationToken",
)
COUNT_WRAPPED = fields({"generateContentRequest": GENERATE, "contents": repeated(_TURN)})

_EMBEDDING_SETTINGS: dict[str, Rule] = {"title": text, "taskType": _enum}
EMBED = fields(
    {
        "content": message(_CONTENT),
        **_EMBEDDING_SETTINGS,
        "embedContentConfig": fields(_EMBEDDING_SETTINGS),
    },
    kept="model",
)
EMBED_BATCH = fields({"requests": repeated(EMBED)}, kept="model")

_PICTURE = fields(
    {"bytesBase64Encoded": media("file"), "gcsUri": media_url("file")}, otherwise=anything
)
_INSTANCE = fields(
    {"content": text, "text": text, "image": _PICTURE, "video": _PICTURE, **_EMBEDDING_SETTINGS}
)
PREDICT = fields({"instances": repeated(message(_INSTANCE)), "labels": plain_name})
