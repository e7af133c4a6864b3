"""A conversation as it is stored, a JSON list of messages in OpenAI's chat form, and how its reply ended.

Every stored message has `role` and `content`, both strings. It may also have `reasoning_content`, `name`,
`tool_call_id` and `tool_calls`: a list of {id, type, function: {name, arguments}}, with `arguments` a string.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

ChatMessage = dict[str, Any]
# Finish reasons in lower case, without the name of their enum.
_ENUM_NAME = re.compile(r"\A(?:\w+\.)?(?:finish_reason_|reason_)?")
_NORMAL_ENDS = frozenset(
    {
        *("stop", "tool_calls", "function_call", "completed"),  # OpenAI, Gemini, Mistral, xAI, Ollama, vLLM
        *("end_turn", "stop_sequence", "tool_use"),  # Anthropic, Bedrock
        *("complete", "tool_call"),  # Cohere
        "requires_action",  # Google's interactions
        *("finish", "stop_criteria_met"),  # Amazon Titan
        *("eos", "eos_token", "endoftext", "word"),  # Together, Hugging Face, AI21, llama.cpp
        *("finished", "done", "end", "success", "ok"),  # people's own scripts
        *("unspecified", "unknown", "none", "null"),  # no reason was given
    }
)
_CUT_SHORT = re.compile(
    "length|max|limit|token|context|trunc|incomplete|filter|safety|guardrail|recitation|block|prohibited|toxic"
    "|spii|language|other|refus|error|malformed|unexpected|too_many|abort|cancel|time|pause|resource|no_image"
    "|fail|exceed|steered|in_progress|queued|compaction|continuation|missing|escalation|armor|jailbreak",
    re.IGNORECASE,
)


def messages_of(stored: str | None) -> list[ChatMessage]:
    messages: list[ChatMessage] = json.loads(stored) if stored else []
    return messages


def has_reply(stored: str | None) -> bool:
    """Whether the assistant said anything. Quotes inside a text are escaped, so this needs no parsing."""
    return stored is not None and '"role":"assistant"' in stored


def final_text(messages: Sequence[ChatMessage]) -> str:
    """The text of the last assistant message."""
    return next((message["content"] for message in reversed(messages) if message["role"] == "assistant"), "")


def final_tool_calls(stored: str | None) -> list[dict[str, str]]:
    """The calls of the assistant's last turn, in order, each as {name, arguments} with arguments as text.

    A turn is everything that the assistant did in reply to one user message.
    """
    turn: list[dict[str, str]] = []
    asked = False
    for message in messages_of(stored):
        if message["role"] == "user":
            asked = True
        elif message["role"] == "assistant":
            if asked:
                turn, asked = [], False
            turn += [call["function"] for call in message.get("tool_calls", ())]
    return turn


def transcript(stored: str | None) -> str:
    """The conversation as plain text, without the model's reasoning."""
    return "\n\n".join(map(_as_text, messages_of(stored)))


def _as_text(message: ChatMessage) -> str:
    speaker = f"{message['role']} ({message['name']})" if "name" in message else message["role"]
    calls = [call["function"] for call in message.get("tool_calls", ())]
    lines = [message["content"], *(f"[calls {call['name']}({call['arguments']})]" for call in calls)]
    return f"{speaker}: " + "\n".join(filter(None, lines))


def is_normal_end(done_reason: str | None) -> bool:
    """Whether a finish reason says that the model ended its turn by itself. So does none at all."""
    reason = (done_reason or "stop").lower()
    return reason in _NORMAL_ENDS or _ENUM_NAME.sub("", reason.replace("-", "_")) in _NORMAL_ENDS


def is_cut_short(done_reason: str) -> bool:
    """Whether a finish reason is one by which some provider reports an unfinished or blocked answer."""
    return bool(_CUT_SHORT.search(done_reason)) and not is_normal_end(done_reason)
