"""Any server that speaks OpenAI's chat completions, such as llama.cpp, Ollama, vLLM or OpenRouter."""

import json
from typing import Any

import openai

from rankpress.judge.backend import Backend, is_provider, reported
from rankpress.model.judging import Judge, Request
from rankpress.model.messages import because
from rankpress.verdicts.prompt import reply_schema
from rankpress.verdicts.replies import Reply, unfinished

_ADAPTABLE = "max_tokens", "temperature"


class OpenAiBackend(Backend):
    client: openai.OpenAI

    def __init__(self, judge: Judge) -> None:
        super().__init__(judge, openai)
        # Reasoning models refuse max_tokens, and Ollama silently ignores max_completion_tokens. So another
        # server gets the older name until it objects.
        self._refused = frozenset({"max_tokens"} if is_provider(judge) else ())

    def ask(self, request: Request) -> Reply:
        with self.translated():
            reply = self._call(request, self._refused)
            read = reply.input_tokens or 0
            # Ollama silently cuts a prompt to its context size. A longer one then has no more tokens.
            if read and (read % 1024 == 0 or read % 1000 == 0) and not is_provider(self.judge):
                longer = request._replace(user=request.user + " ." * 20)
                if self._call(longer, self._refused).input_tokens == read:
                    return reply._replace(failure=because("verdict.request_cut"))
            return reply

    def _call(self, request: Request, refused: frozenset[str]) -> Reply:
        """Servers refuse a parameter in many words. It counts as refused if the call succeeds without it."""
        parameters = self._parameters(request, refused)
        try:
            response = self.client.chat.completions.with_raw_response.create(**parameters)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            named = {name for name in _ADAPTABLE if name in parameters and name in error.message.lower()}
            if not named:
                raise
            return self._call(request, refused | named)
        self._refused |= refused
        return self._reply(json.loads(response.content))

    def _parameters(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        judge = self.judge
        schema = {"name": "verdict", "strict": True, "schema": reply_schema(request)}
        messages = [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}]
        enforced = {"type": "json_schema", "json_schema": schema}
        parameters = {
            "model": judge.model,
            "messages": messages,
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": judge.max_tokens,
            "response_format": {"type": "json_object"} if judge.json_mode else enforced,
            "temperature": None if judge.thinking or "temperature" in refused else judge.temperature,
            "reasoning_effort": "medium" if judge.thinking else None,
        }
        return {name: value for name, value in parameters.items() if value is not None}

    def _reply(self, completion: Any) -> Reply:
        # Gateways send their status before the model starts, so an error can come inside an HTTP 200.
        if error := completion.get("error") or completion["choices"][0].get("error"):
            raise reported(self.judge, error)
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        message = choice.get("message") or {}
        return Reply(
            text=_text(message.get("content") or message.get("refusal") or ""),
            failure=unfinished("refusal" if message.get("refusal") else choice.get("finish_reason")),
            input_tokens=_count(usage.get("prompt_tokens")),
            output_tokens=_count(usage.get("completion_tokens")),
        )


def _text(content: Any) -> str:
    """Mistral sends a list of parts, with its reasoning among them."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")


def _count(tokens: Any) -> int | None:
    return None if tokens is None else int(tokens)
