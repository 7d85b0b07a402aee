"""Judges the tool calls of one turn together, and finds the texts in their arguments."""

from collections.abc import Iterator, Sequence

from proxy.apis import jsonio
from proxy.apis.base import Call
from proxy.errors import RefusalError
from proxy.formats.embedded import escape, unescape
from proxy.formats.structure import Node, nodes
from proxy.masking.spans import Edit, spliced
from proxy.pacing import paced
from proxy.policy.tools import Argument
from proxy.restoring.context import ReplyContext
from proxy.restoring.decisions import DecisionLog
from proxy.restoring.scripts import restored_script
from proxy.restoring.text import joined
from proxy.restoring.tools import Denials, ToolJudge


def judged_arguments(
    calls: Sequence[Call], context: ReplyContext, log: DecisionLog, forced_tool: str | None
) -> list[object]:
    """Each call's restored arguments, in the shape that they came in. Raises RefusalError."""
    denials = Denials(context.policy, log)
    restored = []
    try:
        for call in calls:
            output = context.policy.output_entry(call.name, forced=call.name == forced_tool)
            judge = ToolJudge(call.name, context, log, denials, is_output=output is not None)
            restored.append(_restored(call, judge))
    except RefusalError:
        if not denials:  # otherwise they came first
            raise
    if denials:
        raise denials.refusal()
    return restored


def _restored(call: Call, judge: ToolJudge) -> object:
    arguments = call.holder[call.key]
    if not isinstance(arguments, str):
        return jsonio.loads(_restored_json(jsonio.dumps(arguments).decode(), judge))
    if call.free_text:
        return _restored_value(arguments, (call.key,), judge)
    return _restored_json(arguments, judge)


def _restored_value(
    text: str, path: Argument, judge: ToolJudge, *, is_later_item: bool = False
) -> str:
    if judge.rule.syntax(path) == "javascript":
        return restored_script(text, path, judge)
    scrubbed = judge.scrubbed(text, path)
    return joined(judge.restored(scrubbed, path, is_later_item=is_later_item))


def _restored_json(text: str, judge: ToolJudge) -> str:
    """Splices each string in place, so that all else keeps its spelling."""
    opening = text.lstrip()[:2]
    if opening[:1] not in ("{", "[", '"') or opening == "{{":
        return judge.restored_outside_json(text)
    return spliced(text, _edits(text, judge))


def _edits(text: str, judge: ToolJudge) -> Iterator[Edit]:
    at = 0
    for node in paced(nodes(text, whole=True)):
        raw = text[node.start : node.end] if node.kind != "container" else ""
        if node.kind == "word" and _is_number(raw):
            scrubbed = judge.scrubbed(raw, node.path)
            if scrubbed != raw:
                yield at, node.start, _restored_gap(text[at : node.start], judge)
                yield node.start, node.end, f'"{scrubbed}"'
                at = node.end
        elif node.kind in ("key", "string"):
            gap = text[at : node.start]
            yield at, node.start, _restored_gap(gap, judge)
            yield node.start, node.end, _restored_string(raw, node, gap, judge)
            at = node.end
    yield at, len(text), _restored_gap(text[at:], judge)


def _restored_string(raw: str, node: Node, gap: str, judge: ToolJudge) -> str:
    value = unescape(raw)
    if node.kind == "key":
        restored = judge.restored_key(value, node.path)
    else:
        is_later_item = node.member_start is None and gap.rstrip('" \n').endswith(",")
        restored = _restored_value(value, node.path, judge, is_later_item=is_later_item)
    return raw if restored == value else escape(restored)


def _restored_gap(gap: str, judge: ToolJudge) -> str:
    """Outside its strings, valid JSON holds no token. Every token has an underscore."""
    return judge.restored_outside_json(gap) if "_" in gap else gap


def _is_number(word: str) -> bool:
    return word.lstrip("-").replace(".", "", 1).isdigit()
