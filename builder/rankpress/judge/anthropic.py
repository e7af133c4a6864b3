"""Anthropic's Messages API, call by call and as Message Batches."""

from collections.abc import Iterator, Sequence
from typing import Any

import anthropic
from anthropic.types import Message

from rankpress.judge.backend import Backend, ServerError, reported
from rankpress.model.judging import Judge, Request
from rankpress.verdicts.prompt import reply_schema
from rankpress.verdicts.replies import Reply, unfinished

_LEAST_BUDGET = 1024  # tokens, the API's minimum


class AnthropicBackend(Backend):
    client: anthropic.Anthropic

    def __init__(self, judge: Judge, retries: int | None = None) -> None:
        super().__init__(judge, anthropic, retries)
        self._adaptive = True  # until the model objects: older ones think only with a budget

    def ask(self, request: Request) -> Reply:
        """Not by parse(), which hides the stop reason."""
        adaptive = self.judge.thinking and self._adaptive
        with self.translated():
            try:
                return self._reply(self.client.messages.create(**self._parameters(request)))
            except anthropic.BadRequestError as error:
                if not (adaptive and "adaptive" in error.message.lower()):
                    raise
        self._adaptive = False
        return self.ask(request)

    def submit(self, requests: Sequence[Request]) -> str:
        entries: list[Any] = [{"custom_id": each.key, "params": self._parameters(each)} for each in requests]
        # A batch that is sent again after a timeout is accepted, and paid for, twice.
        with self.translated(), AnthropicBackend(self.judge, retries=0) as once:
            return once.client.messages.batches.create(requests=entries).id

    def recent_batches(self, size: int) -> list[str]:
        """The account's latest batches of this many requests, newest first."""
        with self.translated():
            batches = self.client.messages.batches.list(limit=100).data
            return [batch.id for batch in batches if sum(batch.request_counts.model_dump().values()) == size]

    def has_ended(self, batch: str) -> bool:
        with self.translated():
            return self.client.messages.batches.retrieve(batch).processing_status == "ended"

    def replies(self, batch: str) -> Iterator[tuple[str, Reply | ServerError | None]]:
        """In any order. A request that was canceled or expired was never made, and has no reply."""
        with self.translated():
            for entry in self.client.messages.batches.results(batch):
                if entry.result.type == "succeeded":
                    yield entry.custom_id, self._reply(entry.result.message)._replace(batch=True)
                elif entry.result.type == "errored":
                    yield entry.custom_id, reported(self.judge, entry.result.error.error.model_dump())
                else:
                    yield entry.custom_id, None

    def _parameters(self, request: Request) -> dict[str, Any]:
        """No temperature: this API takes none."""
        parameters: dict[str, Any] = {
            "model": self.judge.model,
            "max_tokens": self.judge.max_tokens,
            "system": request.system,
            "messages": [{"role": "user", "content": request.user}],
        }
        if not self.judge.json_mode:
            parameters["output_config"] = {"format": {"type": "json_schema", "schema": reply_schema(request)}}
        if self.judge.thinking:
            budget = {"type": "enabled", "budget_tokens": max(_LEAST_BUDGET, self.judge.max_tokens // 2)}
            parameters["thinking"] = {"type": "adaptive"} if self._adaptive else budget
        return parameters

    def _reply(self, message: Message) -> Reply:
        if error := getattr(message, "error", None):  # from a gateway, inside an HTTP 200
            raise reported(self.judge, error)
        return Reply(
            text="".join(block.text for block in message.content if block.type == "text"),
            failure=unfinished(message.stop_reason),
            input_tokens=getattr(message.usage, "input_tokens", None),
            output_tokens=getattr(message.usage, "output_tokens", None),
        )
