"""The `attachments` key: what becomes of each kind of file or media in a request."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator

from proxy.policy.document import Section
from proxy.policy.values import choice

AttachmentAction = Literal["mask", "omit", "block", "allow"]
AttachmentGroup = Literal["documents", "images", "other"]
UnreadableAction = Literal["block", "omit"]

_ACTION = choice(AttachmentAction)
_Action = Annotated[AttachmentAction, _ACTION]


class AttachmentRules(Section):
    """An action for each group of attachments, and one for what `mask` cannot read."""

    documents: _Action = "mask"
    images: _Action = "block"
    other: _Action = "block"
    unreadable: Annotated[UnreadableAction, choice(UnreadableAction)] = "block"

    @classmethod
    def for_all(cls, action: AttachmentAction) -> Self:
        return cls.model_validate(_spelt_out(action))

    def action(self, group: AttachmentGroup) -> AttachmentAction:
        action: AttachmentAction = getattr(self, group)
        return action


def _spelt_out(setting: Any) -> Any:
    """One action stands for a whole map, so it replaces every key of an inherited one."""
    if isinstance(setting, dict):
        return setting
    action = _ACTION.func(setting)  # type: ignore[call-arg]
    return {"documents": action, "images": action, "other": action, "unreadable": "block"}


AttachmentSetting = Annotated[
    AttachmentRules,
    BeforeValidator(_spelt_out, json_schema_input_type=AttachmentAction | AttachmentRules),
]
