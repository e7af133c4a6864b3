"""Conversations as providers and tools write them, converted to OpenAI's chat form.

Only what model/conversations.py describes is kept, so that ids, signatures and images are never published.
The kinds of blocks are those of the SDKs of OpenAI, Anthropic and Google, and of Bedrock's Converse API.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from rankpress.content.decoding.cells import FixableError
from rankpress.content.decoding.json_files import AS_TYPED
from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import well_formed
from rankpress.model.conversations import ChatMessage

_ROLES = {
    **dict.fromkeys(("human", "user_input"), "user"),
    **dict.fromkeys(("gpt", "ai", "model", "model_output"), "assistant"),
    "function": "tool",
}
_ROLE_TYPES = ("human", "ai", "system", "tool", "user_input", "model_output")
# What a block is, by its type. The providers name each new tool's blocks after the same pattern.
_KINDS = re.compile(
    r"""(?P<text> (input_|output_|summary_|reasoning_)?text | refusal)
    | (?P<reasoning> (redacted_)?thinking | reasoning(_content)? | thought)
    | (?P<call> (\w+_)?tool_use | \w+_call | mcp_approval_request | program | executable_code)
    | (?P<result> \w+_result | \w+_output | (function|tool)_response)
    | (?P<file> (input_)?(image|audio|video|file|document)(_url)? | (inline|file)_data)
    | (?P<bookkeeping> compaction | container_upload | fallback | additional_tools | configuration_update
      | mcp_(tool_listing|list_tools|approval_response) | reasoning_deadline | current_time_reminder
      | system_input)""",
    re.VERBOSE,
)
# Google and Bedrock give a block no type, but one of these keys.
_KEYED = {
    spelling: key
    for key in (
        *("function_call", "tool_call", "tool_use", "executable_code", "reasoning_content"),
        *("function_response", "tool_response", "tool_result", "code_execution_result"),
        *("inline_data", "file_data"),
    )
    for spelling in (key, re.sub("_(.)", lambda found: found[1].upper(), key))
}
_CLIENT_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output")
_PLAIN_TYPES = {*_KEYED, *_CLIENT_RESULTS, "custom_tool_call"}
_IDS = ("tool_use_id", "toolUseId", "call_id", "id")
_ARGUMENTS = ("arguments", "input", "args", "action", "actions", "operation", "queries", "code")
_RESULTS = ("content", "output", "outputs", "response", "result", "results")
_OPAQUE = re.compile(r"encrypted.*|.*signature|data|image_url")


@dataclass
class _Turn:
    """What one speaker says until a tool answers."""

    texts: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.texts or self.calls or any(self.reasoning))

    def message(self, role: str, between: str, **more: str) -> ChatMessage:
        reasoning = "\n".join(filter(None, self.reasoning))
        optional = {"reasoning_content": reasoning, "tool_calls": self.calls, **more}
        message = {"role": role, "content": between.join(filter(None, self.texts))}
        return message | {key: value for key, value in optional.items() if value}


def read_chat(value: Any, *, strict: bool = False) -> list[ChatMessage] | None:
    """The messages in a list or in its JSON text. None if it is not a conversation.

    An assistant's block of an unknown type is left out. If it may be the answer, `strict` raises.
    """
    unknown: list[str] = []
    try:
        items = AS_TYPED.decode(value) if isinstance(value, str) else value
        if not (isinstance(items, list) and all(map(_is_item, items)) and any(map(_role, items))):
            return None
        messages = [message for item in items for message in _messages(item, unknown)]
    except (ValueError, RecursionError):
        return None
    last = messages[-1] if messages else {}
    has_answer = last.get("role") == "assistant" and last.get("tool_calls", last["content"])
    if strict and unknown and not has_answer:
        raise FixableError(f"A block of the type {unknown[-1]:.60} is not known. Write the reply as text.")
    return messages


def chat_text(messages: list[ChatMessage]) -> str:
    """As a run or a test stores them."""
    return well_formed(json.dumps(messages, ensure_ascii=False, separators=(",", ":")))


def are_blocks(items: list[Any]) -> bool:
    """Whether a list is the content of a provider's message, and not a structured answer such as calls."""
    blocks = [_typed(item) for item in items if isinstance(item, dict)]
    kinds = [_kind(block) for block in blocks]
    said = any("text" in block or kind == "reasoning" for block, kind in zip(blocks, kinds, strict=True))
    return len(blocks) == len(items) and said and all(kinds)


def _role(item: dict[str, Any]) -> str:
    """ShareGPT calls it `from`, and LangChain `type`."""
    role = item.get("role") or item.get("from")
    if not role and item.get("type") in _ROLE_TYPES:
        role = item["type"]
    return _ROLES.get(role.lower(), role.lower()) if isinstance(role, str) else ""


def _is_item(item: Any) -> bool:
    """OpenAI's Responses API lists calls, results and reasoning beside the messages, without a role."""
    return isinstance(item, dict) and bool(_role(item) or isinstance(item.get("type"), str))


def _messages(item: dict[str, Any], unknown: list[str]) -> Iterator[ChatMessage]:
    """A tool's result inside a message becomes a message of its own, and what follows it another."""
    if _kind(item) == "bookkeeping":
        return
    own = item if _role(item) else {"content": [item]}
    role = _role(item) or "assistant"
    content = _first(own, "content", "parts", "value", "text", "refusal") or _transcript(own)
    blocks = [_typed(part) for part in _parts(content)]
    # Where a provider cuts a reply into blocks, as around a citation, it cuts inside sentences.
    is_cut = any(b.get("citations") or b.get("type") == "output_text" for b in blocks) or "parts" in own
    between = "" if role == "assistant" and is_cut else "\n"
    may_be_answer = role == "assistant" and isinstance(content, list)
    turn = _Turn(reasoning=[as_text(_first(own, "reasoning_content", "reasoning", "thinking"))])
    for block in blocks:
        kind = _kind(block)
        if kind == "call":
            turn.calls.append(_call(block))
        if kind == "result" or (kind == "call" and _first(block, "output", "outputs", "results")):
            if turn and role == "assistant":
                yield turn.message(role, between)
                turn = _Turn()
            yield _result(block)
        elif kind == "reasoning":
            turn.reasoning.append(_reasoning(block))
        elif not kind and may_be_answer and "type" in block and not _first(block, "text", "refusal"):
            unknown.append(as_text(block["type"]))
        elif kind not in ("call", "bookkeeping"):
            turn.texts.append(_text(block))
    turn.calls += map(_call, _parts(own.get("tool_calls") or own.get("function_call") or []))
    if turn or not blocks:
        name = as_text(_first(own, "name", "tool_name", "function"))
        yield turn.message(role, between, tool_call_id=as_text(_first(own, "tool_call_id")), name=name)


def _first(item: dict[str, Any], *keys: str) -> Any:
    return next((item[key] for key in keys if item.get(key) is not None), "")


def _transcript(message: dict[str, Any]) -> Any:
    """Of a spoken reply."""
    return _first(audio, "transcript") if isinstance(audio := message.get("audio"), dict) else ""


def _parts(content: Any) -> list[dict[str, Any]]:
    parts = content if isinstance(content, list) else [content]
    return [part if isinstance(part, dict) else {"text": part} for part in parts if part is not None]


def _typed(part: dict[str, Any]) -> dict[str, Any]:
    """Gives a type to a part with one of Google's or Bedrock's keys. A dump has them all, as null."""
    if part.get("type") is None:
        for key in part.keys() & _KEYED.keys():
            if isinstance(part[key], dict):
                return {**part[key], "type": _KEYED[key]}
        if part.get("thought") is True:
            return part | {"type": "thought"}
        if part.keys() & {"thought_signature", "thoughtSignature"}:
            return {"type": "text", "text": _first(part, "text")}
    return part


def _kind(block: dict[str, Any]) -> str:
    """Empty for a type that is not known, and without one. A phone_call without an id is data."""
    kind = _kind_named(name) if isinstance(name := block.get("type"), str) else ""
    is_data = kind in ("call", "result") and name not in _PLAIN_TYPES and block.keys().isdisjoint(_IDS)
    return "" if is_data else kind


@lru_cache(256)
def _kind_named(name: str) -> str:
    found = _KINDS.fullmatch(name)
    return (found.lastgroup or "") if found else ""


def _text(block: dict[str, Any]) -> str:
    """An image or a file is named by its type. An object without a type is data, such as a tool's result."""
    if _kind(block) == "file":
        name = "file" if block["type"] in _KEYED else block["type"]
        return f"[{name.removeprefix('input_').removesuffix('_url')}]"
    return as_text(_first(block, "text", "refusal") if block.keys() & {"text", "refusal"} else block)


def _texts(content: Any) -> str:
    return "\n".join(_text(_typed(part)) for part in _parts(content))


def _reasoning(block: dict[str, Any]) -> str:
    keys = ("thinking", "reasoning", "reasoningText", "text", "content", "summary")
    return _texts(next(filter(None, map(block.get, keys[-1:] if block.get("redacted") else keys)), ""))


def _call(call: dict[str, Any]) -> dict[str, Any]:
    """Inspect has the name under `function`, and OpenAI an object. A built-in tool goes by its type."""
    function = next((call[key] for key in ("function", "custom") if isinstance(call.get(key), dict)), call)
    name = _first(function, "name", "function", "tool_name", "tool_type", "toolType")
    name = as_text(name or str(_first(call, "type")).removesuffix("_call"))
    arguments = as_text(_first(function, *_ARGUMENTS) or {})
    call_id = as_text(_first(call, *_IDS))
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _result(block: dict[str, Any]) -> ChatMessage:
    content = _first(block, *_RESULTS)
    if block["type"] == "function_response":
        return {"role": "tool", "content": as_text(content), "name": as_text(_first(block, "name"))}
    text = _texts(content if block["type"] in _CLIENT_RESULTS else _legible(content))
    return {"role": "tool", "content": text, "tool_call_id": as_text(_first(block, *_IDS))}


def _legible(value: Any) -> Any:
    """The result of a provider's own tool, without what is encrypted or a file's bytes."""
    if isinstance(value, list):
        return list(map(_legible, value))
    if isinstance(value, dict):
        return {k: _legible(v) for k, v in value.items() if v is not None and not _OPAQUE.fullmatch(k)}
    return value
