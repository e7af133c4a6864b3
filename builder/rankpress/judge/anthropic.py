"""Anthropic's Messages API, call by call and as Message Batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import anthropic
from anthropic.types import Message

from rankpress.judge import backend
from rankpress.model.judging import Judge, Request
from rankpress.verdicts.errors import Why
from rankpress.verdicts.prompt import reply_schema
from rankpress.verdicts.replies import Reply


class AnthropicBackend:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._client = anthropic.Anthropic(
            api_key=backend.required_key(judge),
            base_url=judge.base_url,
            timeout=backend.TIMEOUT_SECONDS,
            max_retries=backend.RETRIES,
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, request: Request) -> Reply:
        with self._translated():
            # Not parse(), which hides the stop reason.
            return _reply(self._client.messages.create(**self._parameters(request)))

    def submit(self, requests: Sequence[Request]) -> str:
        entries: list[Any] = [{"custom_id": each.key, "params": self._parameters(each)} for each in requests]
        with self._translated():
            return self._client.messages.batches.create(requests=entries).id

    def has_ended(self, batch: str) -> bool:
        with self._translated():
            return self._client.messages.batches.retrieve(batch).processing_status == "ended"

    def replies(self, batch: str) -> Iterator[tuple[str, Reply]]:
        """In any order. A request that was canceled or expired was never made, and has no reply."""
        with self._translated():
            for entry in self._client.messages.batches.results(batch):
                if entry.result.type == "succeeded":
                    yield entry.custom_id, _reply(entry.result.message)._replace(batch=True)
                elif entry.result.type == "errored":
                    failure = Why.IN_BATCH.format(reason=entry.result.error.error.type)
                    yield entry.custom_id, Reply(failure=failure, batch=True)

    def _parameters(self, request: Request) -> dict[str, Any]:
        """No temperature: this API takes none."""
        parameters: dict[str, Any] = {
            "model": self._judge.model,
            "max_tokens": self._judge.max_tokens,
            "system": request.system,
            "messages": [{"role": "user", "content": request.user}],
        }
        if not self._judge.json_mode:
            parameters["output_config"] = {"format": {"type": "json_schema", "schema": reply_schema(request)}}
        if self._judge.thinking:
            parameters["thinking"] = {"type": "adaptive"}
        return parameters

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except anthropic.APIStatusError as error:
            raise backend.refusal(self._judge, error.status_code, error.message) from None
        except anthropic.APITimeoutError:
            raise backend.CallError(backend.TIMED_OUT) from None
        except anthropic.APIConnectionError:
            raise backend.unreachable(self._client.base_url) from None
        except (anthropic.AnthropicError, AttributeError, TypeError, ValueError):
            # The SDK does not validate: a response of another shape only fails where it is read.
            raise backend.CallError(Why.MALFORMED) from None


def _reply(message: Message) -> Reply:
    return Reply(
        "".join(block.text for block in message.content if block.type == "text"),
        None if message.stop_reason == "end_turn" else Why.UNFINISHED.format(reason=message.stop_reason),
        message.usage.input_tokens,
        message.usage.output_tokens,
    )
