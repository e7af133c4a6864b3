"""A loopback judge that speaks both APIs. Every success is validated by the installed SDK's own types."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from anthropic.types import Message
from anthropic.types.messages import MessageBatch, MessageBatchIndividualResponse
from openai.types.chat import ChatCompletion

KEY = "the-test-key"
_ENDS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


def verdict(label="correct", score=None, reason="It fits.", **more):
    score = {"correct": 1, "wrong": 0}[label] if score is None else score
    return json.dumps(
        {"reason": reason, "found": ["a point"], "missing": [], "label": label, "score": score, **more}
    )


def answers_in(body):
    return [
        json.loads(text) for text in re.findall(r"\(a JSON string\)\n(.*)", body["messages"][-1]["content"])
    ]


def by_the_word_good(body):
    return verdict("correct" if "good" in answers_in(body)[0] else "wrong")


class Raw(NamedTuple):
    """A response as it is. Without a body the connection is closed."""

    body: object
    status: int = 200


DROP = Raw(None)


class JudgeServer(ThreadingHTTPServer):
    """`decide` gets a request's body, and gives a text, a text with a finish reason, a status or a Raw."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.decide = by_the_word_good
        self.key = KEY  # None: any key will do
        self.calls, self.batches, self.headers = [], [], []
        self.after_accepting = self.on_listing = None  # an HTTP status in place of the response
        self.batches_end = threading.Event()
        self.batches_end.set()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def settings(self, backend="openai", **more):
        url = f"{self.url}/v1" if backend == "openai" else self.url
        return {"backend": backend, "model": "the-judge", "base_url": url, "api_key_env": "JUDGE_KEY", **more}

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


def _message(text, end="stop"):
    content = [
        {"type": "thinking", "thinking": verdict("wrong"), "signature": "s"},
        {"type": "text", "text": text},
    ]
    usage = {"input_tokens": 100, "output_tokens": 20}
    fields = {"id": "m", "type": "message", "role": "assistant", "model": "the-judge"}
    return Message.model_validate({**fields, "content": content, "stop_reason": _ENDS[end], "usage": usage})


def _completion(text, end="stop"):
    choice = {"index": 0, "finish_reason": end, "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    fields = {"id": "c", "object": "chat.completion", "created": 0, "model": "the-judge"}
    return ChatCompletion.model_validate({**fields, "choices": [choice], "usage": usage})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.headers.append(str(self.headers))
        key = self.headers.get("x-api-key", self.headers.get("Authorization", "")).removeprefix("Bearer ")
        if self.server.key not in (None, key):
            self.server.calls.append(body)
            return self._fail(401)
        if self.path.endswith("/batches"):
            self.server.batches.append(body["requests"])
            if self.server.after_accepting:
                return self._fail(self.server.after_accepting)
            return self._send(self._batch(len(self.server.batches) - 1))
        self.server.calls.append(body)
        decision = self.server.decide(body)
        if isinstance(decision, int):
            return self._fail(decision)
        if decision is DROP:
            self.close_connection = True
            return None
        if isinstance(decision, Raw):
            return self._send(json.dumps(decision.body), decision.status)
        wrap = _message if self.path.endswith("/messages") else _completion
        return self._send(wrap(*([decision] if isinstance(decision, str) else decision)).model_dump_json())

    def do_GET(self):
        if "batch_" not in self.path:
            if self.server.on_listing:
                return self._fail(self.server.on_listing)
            batches = [json.loads(self._batch(at)) for at in reversed(range(len(self.server.batches)))]
            return self._send(json.dumps({"data": batches, "has_more": False}))
        number = int(re.search(r"batch_(\d+)", self.path)[1])
        if not self.path.endswith("/results"):
            return self._send(self._batch(number))
        return self._send("\n".join(map(self._result, reversed(self.server.batches[number]))))

    def _result(self, request):
        decision = self.server.decide(request["params"])
        if decision is None:
            result = {"type": "expired"}
        elif isinstance(decision, Raw):
            result = {"type": "errored", "error": decision.body}
        elif isinstance(decision, int):
            error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
            result = {"type": "errored", "error": error}
        else:
            result = {"type": "succeeded", "message": _message(decision)}
        entry = {"custom_id": request["custom_id"], "result": result}
        return MessageBatchIndividualResponse.model_validate(entry).model_dump_json()

    def _batch(self, number):
        ended = self.server.batches_end.is_set()
        return MessageBatch(
            id=f"batch_{number}",
            type="message_batch",
            created_at="2027-01-01T00:00:00Z",
            expires_at="2027-01-02T00:00:00Z",
            processing_status="ended" if ended else "in_progress",
            request_counts=dict.fromkeys(("canceled", "errored", "expired", "processing", "succeeded"), 0)
            | {"succeeded" if ended else "processing": len(self.server.batches[number])},
            results_url=f"{self.server.url}/v1/messages/batches/batch_{number}/results" if ended else None,
        ).model_dump_json()

    def _fail(self, status):
        self._send(
            json.dumps({"type": "error", "error": {"type": "api_error", "message": f"No, {KEY}"}}), status
        )

    def _send(self, text, status=200):
        data = text.encode()
        self.send_response(status)
        for name, value in (
            ("Content-Type", "application/json"),
            ("Content-Length", len(data)),
            ("retry-after-ms", 1),
        ):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
