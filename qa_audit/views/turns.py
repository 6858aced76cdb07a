"""Reading the messages of a conversation, in the forms that chat benchmarks use."""

from dataclasses import dataclass
from typing import Any

from qa_audit.model.fields import as_text

# The key that names the speaker and the key that holds the message: OpenAI's, ShareGPT's, others.
_KEYS = (("role", "content"), ("from", "value"), ("role", "text"), ("speaker", "text"))
_ROLES = {
    "user": "user",
    "human": "user",
    "prompter": "user",
    "assistant": "assistant",
    "gpt": "assistant",
    "model": "assistant",
    "bot": "assistant",
    "system": "system",
}


@dataclass(frozen=True)
class Turn:
    # As the benchmark spells it.
    speaker: str
    # Texts, and markers of pictures and sounds.
    parts: tuple[str, ...]
    # The message's other keys, such as its tool calls.
    details: dict[str, Any]

    @property
    def role(self) -> str | None:
        """`user`, `assistant` or `system`, or None for any other speaker."""
        return _ROLES.get(self.speaker.casefold())


def messages_in(value: Any) -> list[Turn] | None:
    """Return the turns if a value is a list of messages that name their speakers."""
    if not (isinstance(value, list) and value and all(isinstance(each, dict) for each in value)):
        return None
    for speaker_key, text_key in _KEYS:
        if all(speaker_key in message for message in value) and text_key in value[0]:
            return [
                Turn(
                    as_text(message[speaker_key]),
                    _parts_of(message.get(text_key)),
                    {
                        key: each
                        for key, each in message.items()
                        if key not in (speaker_key, text_key)
                    },
                )
                for message in value
            ]
    return None


def turns_in(value: Any) -> list[Turn]:
    """Return the turns of messages, or of a plain list of what the user says, as in MT-Bench."""
    plain_turns = value if isinstance(value, list) else [value]
    return messages_in(value) or [Turn("user", (as_text(text),), {}) for text in plain_turns]


def _parts_of(content: Any) -> tuple[str, ...]:
    """Return a message's text, or the parts of a message such as [{"type": "text", ...}]."""
    if not isinstance(content, list):
        return (as_text(content),)
    parts = []
    for part in content:
        while isinstance(part, dict):
            members = [each for key, each in part.items() if key != "type" and each is not None]
            if len(members) != 1:
                break
            part = members[0]
        parts.append(as_text(part))
    return tuple(parts) or ("",)
