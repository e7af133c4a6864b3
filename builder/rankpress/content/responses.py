"""A provider's whole response. Only its reply is the answer, and not its token counts or its settings."""

import ast
import json
import re
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from rankpress.content.chats import are_blocks, read_chat
from rankpress.content.decoding.cells import FixableError
from rankpress.content.decoding.json_files import AS_TYPED
from rankpress.content.decoding.text_files import well_formed
from rankpress.model.conversations import ChatMessage

# The keys that tell an API's response from an answer that is JSON.
_COUNT = r"(?:prompt|input|total|completion)_?tokens?(?:_?count)?|eval_count"
_ENDING = r"(?:finish|stop|done|block)_?reason|incomplete_details"
_TELLING_KEY = re.compile(f"{_COUNT}|{_ENDING}", re.IGNORECASE)
_IN_TEXT = re.compile(rf"""(?i)["'](?:(?:{_COUNT}|{_ENDING})["']:|object["']: ?["']response["'])""")
# What Python prints for an SDK's object.
_PRINTED = (
    *(f"{name}(id='" for name in ("ChatCompletion", "Completion", "Response", "Message", "ModelResponse")),
    *("sdk_http_response=", "GenerateContentResponse("),
)
STARTS = ('{"', "{'", "{\n", "{\r", "{ ", *_PRINTED)  # of a text that may be a response
_UNKNOWN = (
    "It looks like an API's response, in a form that is not known. Save the response as the SDK's JSON, "
    "or only the reply's text. If this is the answer itself, give it as an assistant message "
    "under messages."
)


class Reply(NamedTuple):
    """One choice of a response, under the names of a run's columns."""

    output: str = ""
    messages: list[ChatMessage] | None = None
    done_reason: str | None = None
    error: Any = None


def replies_in(value: Any) -> list[Reply] | None:
    """One for each choice. None if the value is the answer itself. An unknown form is a FixableError."""
    if isinstance(value, str):
        return _in_text(value) if value.startswith(STARTS) else None
    if isinstance(value, list):
        if are_blocks(value):
            return [_reply([{"role": "assistant", "content": value}])]
        each = [replies_in(item) for item in value if isinstance(item, dict) and "role" not in item]
        is_all = value and len(each) == len(value) and all(each)
        return [reply for replies in each for reply in replies or ()] if is_all else None
    if not isinstance(value, dict):
        return None
    replies = _replies({key: item for key, item in value.items() if item is not None})
    if replies is None and _has_telling_key(value):
        raise FixableError(_UNKNOWN)
    return replies


def _in_text(text: str) -> list[Reply] | None:
    """As JSON, or as pandas writes a dict."""
    if not text.startswith(_PRINTED):
        if not _IN_TEXT.search(text):
            return None
        for decode in (AS_TYPED.decode, lambda text: json.loads(json.dumps(ast.literal_eval(text)))):
            data = None
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                data = decode(text)
            if isinstance(data, dict) and (replies := _replies(data)):
                return replies
        # A model's own JSON may well have one such key. A response says both how it ended and what it took.
        if not all(re.search(keys, text, re.IGNORECASE) for keys in (_COUNT, _ENDING)):
            return None
    raise FixableError(_UNKNOWN)


def _replies(response: dict[str, Any]) -> list[Reply] | None:
    ending = _ending(response)
    keys = response.keys()
    match response:
        case {"choices": [{"message": dict()} | {"text": str(), "finish_reason": _}, *_]}:  # OpenAI
            return list(map(_choice, response["choices"]))
        case {"output": list(items)} if response.get("object") == "response" or _is_responses_api(response):
            reason = _object(response.get("incomplete_details")).get("reason") or response.get("status")
            return [_reply(items, reason, response.get("error") or (reason == "failed" and reason))]
        case {"candidates": [dict() as first, *_]} if _ending(first) or _parts_of(first):  # Gemini
            return [_candidate(_object(candidate)) for candidate in response["candidates"]]
        case {"prompt_feedback": dict(feedback)} | {"promptFeedback": dict(feedback)} if _ending(feedback):
            return [Reply(done_reason=_ending(feedback))]
        case {"content": {"role": "model", "parts": list()}}:
            return [_candidate(response)]
        case {"steps": list(steps), "status": str(status), "id": _} if _has_telling_key(response):  # Google
            own = takewhile(lambda step: _object(step).get("type") != "user_input", reversed(steps))
            return [_reply(list(own)[::-1], status, response.get("errors"))]
        case {"message": {"role": "assistant"} as message}:  # Ollama, Cohere
            return [_reply([message], ending)]
        case {"output": {"message": {"role": "assistant"} as message}}:  # Bedrock
            return [_reply([message], ending)]
        case {"response": str(text), "done": bool(done)}:  # Ollama
            message = {"role": "assistant", "content": text, "thinking": response.get("thinking")}
            return [_reply([message], ending if done else "incomplete")]
        case {"role": "assistant" | "model"} if keys & {"content", "parts", "tool_calls", "refusal"}:
            return [_reply([response], ending)]  # Anthropic
        case {"type": "ai", "content": _, "response_metadata": dict(metadata)}:  # LangChain
            return [_reply([response], _ending(metadata))]
        case {"error": {"message": _} as error} if len(error) > 1 and keys <= {"error", "type", "request_id"}:
            return [Reply(error=error)]
    return None


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _ending(part: dict[str, Any]) -> str | None:
    reasons = (value for key, value in part.items() if re.fullmatch(_ENDING, key, re.IGNORECASE))
    return next((reason for reason in reasons if isinstance(reason, str)), None)


def _is_responses_api(response: dict[str, Any]) -> bool:
    """Without the key `object`, which a dump of only the fields that were set may lack."""
    kinds = (_object(item).get("type") for item in response["output"])
    has_items = any(kind in ("message", "reasoning", "function_call") for kind in kinds)
    return has_items and not response.keys().isdisjoint(("status", "usage", "model"))


def _parts_of(candidate: dict[str, Any]) -> Any:
    return _object(candidate.get("content")).get("parts")


def _candidate(candidate: dict[str, Any]) -> Reply:
    return _reply([{"role": "model", "parts": _parts_of(candidate) or []}], _ending(candidate))


def _choice(choice: Any) -> Reply:
    if not isinstance(choice, dict):
        raise FixableError(_UNKNOWN)
    message = _object(choice.get("message")) or {"content": choice.get("text")}
    return _reply([message | {"role": "assistant"}], choice.get("finish_reason"), choice.get("error"))


def _reply(items: list[Any], done_reason: Any = None, error: Any = None) -> Reply:
    """The answer is what the model says after its last tool, or else the last thing that it says."""
    # OpenAI marks the remarks between the steps of a task, which are no part of the answer.
    final = [item for item in items if _object(item).get("phase") != "commentary"]
    messages, answering = (read_chat([{"role": "user"}, *each], strict=True) for each in (items, final))
    if messages is None or answering is None:
        raise FixableError(_UNKNOWN)
    last = takewhile(lambda each: each["role"] == "assistant" and "tool_calls" not in each, answering[::-1])
    said = [each["content"] for each in answering if each["role"] == "assistant" and each["content"]]
    text = "\n".join(filter(None, [each["content"] for each in last][::-1])) or "".join(said[-1:])
    return Reply(well_formed(text), messages[1:], done_reason, error or None)


def _has_telling_key(value: Any, depth: int = 4) -> bool:
    if isinstance(value, dict) and any(map(_TELLING_KEY.fullmatch, value)):
        return True
    inner = value.values() if isinstance(value, dict) else value[:1] if isinstance(value, list) else ()
    return depth > 0 and any(_has_telling_key(item, depth - 1) for item in inner)
