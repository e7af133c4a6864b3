"""What the providers' finish reasons mean."""

import re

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


def is_normal_end(done_reason: str | None) -> bool:
    """Whether a finish reason says that the model ended its turn by itself. So does none at all."""
    reason = (done_reason or "stop").lower()
    return reason in _NORMAL_ENDS or _ENUM_NAME.sub("", reason.replace("-", "_")) in _NORMAL_ENDS


def is_cut_short(done_reason: str) -> bool:
    """Whether a finish reason is one by which some provider reports an unfinished or blocked answer."""
    return bool(_CUT_SHORT.search(done_reason)) and not is_normal_end(done_reason)
