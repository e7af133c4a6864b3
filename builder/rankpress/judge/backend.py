"""What the back ends share: which key a server gets, and what its errors mean for one answer or the run."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit

from rankpress.model.judging import Judge, Request, names_a_filter, names_the_account
from rankpress.model.messages import Message, because, clip
from rankpress.verdicts.replies import Reply, storable

C = TypeVar("C")

TIMEOUT_SECONDS = 600
RETRIES = 4
_PREFIXES = {"anthropic": "ANTHROPIC_", "openai": "OPENAI_"}
_HOSTS = {"anthropic": "api.anthropic.com", "openai": "api.openai.com"}
_START = "Start the server, or check base_url under judge."


class FatalError(Exception):
    """No further call can succeed."""

    def __init__(self, what: str, fix: str) -> None:
        super().__init__(what, fix)
        self.what, self.fix = what, fix


class UnreachableError(FatalError):
    """There is no server at the address."""


class CallError(Exception):
    """This call failed, after the SDK's retries."""

    def __init__(self, failure: Message, detail: str = "", unless_alone: FatalError | None = None) -> None:
        """`detail` is shown in the terminal and not stored.

        `unless_alone` is what the failure means if the server rejects other requests too.
        """
        super().__init__(failure)
        self.failure, self.detail, self.unless_alone = failure, detail, unless_alone

    def __str__(self) -> str:
        return f"{self.failure.worded()} {self.detail}".strip()


class Backend(Protocol):
    def ask(self, request: Request) -> Reply: ...
    def close(self) -> None: ...


def is_provider(judge: Judge) -> bool:
    """Whether the server is the back end's own provider, in any of its regions."""
    if judge.base_url is None:
        return True
    address = urlsplit(judge.base_url)
    return address.scheme == "https" and f".{address.hostname}".endswith(f".{_HOSTS[judge.backend]}")


def key_variable(judge: Judge) -> str | None:
    """None: the server gets no key. A provider's default key goes to that provider only."""
    return judge.api_key_env or (f"{_PREFIXES[judge.backend]}API_KEY" if is_provider(judge) else None)


def find_key(judge: Judge) -> str:
    variable = key_variable(judge)
    return os.environ.get(variable, "").strip() if variable else ""


def lacks_key(judge: Judge) -> bool:
    return key_variable(judge) is not None and not find_key(judge)


def required_key(judge: Judge) -> str:
    variable, key = key_variable(judge), find_key(judge)
    if lacks_key(judge):
        raise FatalError("the judge has no key.", f"Put it into the environment as {variable}.")
    if not (key.isascii() and key.isprintable()):
        raise FatalError("the judge's key has invalid characters.", f"Set {variable} again.")
    return key or "none"  # the SDKs insist on one


def new_client(judge: Judge, kind: Callable[..., C], retries: int | None = None) -> C:
    """`kind` is an SDK's client. That of another server does not see the provider's variables."""
    key = required_key(judge)
    names = [] if is_provider(judge) else [n for n in os.environ if n.startswith(_PREFIXES[judge.backend])]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        return kind(
            api_key=key,
            base_url=judge.base_url,
            timeout=TIMEOUT_SECONDS,
            max_retries=RETRIES if retries is None else retries,
        )
    finally:
        os.environ.update(hidden)


@contextmanager
def translated(judge: Judge, sdk: Any, base_url: object) -> Iterator[None]:
    """`sdk` is the module anthropic or openai. Both name their exceptions alike."""
    try:
        yield
    except sdk.APIStatusError as error:
        raise reported(judge, error.body or error.message, error.status_code) from None
    except sdk.APIConnectionError as error:
        if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
            raise UnreachableError(f"nothing answers at {base_url}.", _START) from None
        if isinstance(error, sdk.APITimeoutError):
            raise CallError(because("verdict.timeout", seconds=TIMEOUT_SECONDS)) from None
        down = FatalError(f"the server at {base_url} closes every connection.", _START)
        raise CallError(because("verdict.dropped"), unless_alone=down) from None
    except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
        # The SDKs do not validate: a response of another shape only fails where it is read.
        raise CallError(because("verdict.malformed")) from None


def reported(judge: Judge, error: Any, status: int | None = None) -> FatalError | CallError:
    """The error object in a server's response. It is a verdict only if the server answers other requests."""
    fields, message = _fields(error), _message(judge, error)
    codes = [str(code) for code in (fields.get("code"), fields.get("type")) if code]
    said = " ".join([message, *codes])
    if status == 401:
        return _refused_key(judge, status, message)
    if status == 402 or names_the_account(said):
        what = f"the judge's account is out of credit or cannot be used. The server said: {message}"
        return FatalError(what, "Add credit or check the account, and run judge again.")
    if status == 404:
        return FatalError(f"the server answered HTTP 404: {message}", "Check model and base_url under judge.")
    if status and (status == 429 or status >= 500):
        # These are about the server's load, and their messages can name the account.
        return CallError(because("verdict.http", status=status), message)
    code = f"HTTP {status}" if status else next(iter(codes), "error")
    failure = because("verdict.rejected", status=code, message=message)
    if any(map(names_a_filter, (message, *codes))):
        failure = because("verdict.filtered", message=message)
    if status == 403:  # also used for input that was flagged
        return CallError(failure, unless_alone=_refused_key(judge, status, message))
    what = f"the server rejects every request ({code}): {message}"
    return CallError(
        failure, unless_alone=FatalError(what, "Check the settings under judge, and the account.")
    )


def _refused_key(judge: Judge, status: int, message: str) -> FatalError:
    if variable := key_variable(judge):
        fix = f"Check {variable} in the environment. The server said: {message}"
        return FatalError(f"the server refused the judge's key (HTTP {status}).", fix)
    fix = "Name the variable that holds it under judge, as in: api_key_env: JUDGE_API_KEY"
    return FatalError(f"the server wants a key, and was sent none (HTTP {status}).", fix)


def _fields(error: Any) -> dict[str, Any]:
    """Servers wrap the error object in {"error": ...}, some also in a list, and some send only a string."""
    if isinstance(error, list) and error:
        return _fields(error[0])
    if not isinstance(error, dict):
        return {"message": error}
    return _fields(error["error"]) if error.get("error") and "message" not in error else error


def _message(judge: Judge, error: Any) -> str:
    fields = _fields(error)
    message = " ".join(str(fields.get("message") or fields.get("detail") or fields).split())
    key = find_key(judge)
    return clip(storable(message.replace(key, "[key]") if key else message))
