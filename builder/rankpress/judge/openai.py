"""Any server that speaks OpenAI's chat completions: llama.cpp, Ollama, vLLM."""

from typing import Any

import openai

from rankpress.judge import backend
from rankpress.model.judging import Judge, Request
from rankpress.verdicts.errors import Why
from rankpress.verdicts.prompt import reply_schema
from rankpress.verdicts.replies import Reply


class OpenAiBackend:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._client = openai.OpenAI(
            api_key=backend.required_key(judge),
            base_url=judge.base_url,
            timeout=backend.TIMEOUT_SECONDS,
            max_retries=backend.RETRIES,
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, request: Request) -> Reply:
        try:
            completion = self._client.chat.completions.create(**self._parameters(request))
            choice, usage = completion.choices[0], completion.usage
            ended = "refusal" if choice.message.refusal else choice.finish_reason
            return Reply(
                choice.message.content or choice.message.refusal or "",
                None if ended == "stop" else Why.UNFINISHED.format(reason=ended),
                usage and usage.prompt_tokens,
                usage and usage.completion_tokens,
            )
        except openai.APIStatusError as error:
            raise backend.refusal(self._judge, error.status_code, error.message) from None
        except openai.APITimeoutError:
            raise backend.CallError(backend.TIMED_OUT) from None
        except openai.APIConnectionError:
            raise backend.unreachable(self._client.base_url) from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            # The SDK does not validate: a response of another shape only fails where it is read.
            raise backend.CallError(Why.MALFORMED) from None

    def _parameters(self, request: Request) -> dict[str, Any]:
        judge = self._judge
        schema = {"name": "verdict", "strict": True, "schema": reply_schema(request)}
        parameters = {
            "model": judge.model,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            # OpenAI's newer models refuse the older name, and Ollama ignores the newer one.
            "max_tokens" if judge.base_url else "max_completion_tokens": judge.max_tokens,
            "response_format": {"type": "json_object"}
            if judge.json_mode
            else {"type": "json_schema", "json_schema": schema},
            "temperature": judge.temperature,
            "reasoning_effort": "medium" if judge.thinking else None,
        }
        return {name: value for name, value in parameters.items() if value is not None}
