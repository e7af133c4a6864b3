"""What the back ends share: which key a server gets, and what its errors mean for one answer or the run."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import urlsplit

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.judge_errors import names_a_filter, names_the_account
from rankpress.model.judging import Judge, Request
from rankpress.model.messages import Message, because, clip
from rankpress.verdicts.replies import Reply

TIMEOUT_SECONDS = 600
RETRIES = 4
_START = "Start the server, or check base_url under judge."


class ServerError(Exception):
    def __init__(self, what: str, fix: str = "") -> None:
        super().__init__(what)
        self.fix = fix


class FatalError(ServerError):
    """No further call can succeed."""


class UnreachableError(FatalError):
    """There is no server at the address."""


class CallError(ServerError):
    """This call failed, after the SDK's retries."""

    def __init__(self, failure: Message, detail: str = "", unless_alone: FatalError | None = None) -> None:
        """`detail` is shown in the terminal and not stored.

        `unless_alone` is what the failure means if the server rejects other requests too.
        """
        super().__init__(f"{failure.worded()} {detail}".strip())
        self.failure, self.detail, self.unless_alone = failure, detail, unless_alone


def is_provider(judge: Judge) -> bool:
    """Whether the server is the back end's own provider, in any of its regions."""
    if judge.base_url is None:
        return True
    address = urlsplit(judge.base_url)
    return address.scheme == "https" and f".{address.hostname}".endswith(f".api.{judge.backend}.com")


def key_variable(judge: Judge) -> str | None:
    """None: the server gets no key. A provider's default key goes to that provider only."""
    return judge.api_key_env or (f"{judge.backend.upper()}_API_KEY" if is_provider(judge) else None)


def find_key(judge: Judge) -> str:
    variable = key_variable(judge)
    return os.environ.get(variable, "").strip() if variable else ""


def lacks_key(judge: Judge) -> bool:
    return key_variable(judge) is not None and not find_key(judge)


class Backend(ABC):
    """A judge's server, through the SDK anthropic or openai. Both name their exceptions alike."""

    def __init__(self, judge: Judge, sdk: Any, retries: int | None = None) -> None:
        self.judge, self._sdk = judge, sdk
        variable, key = key_variable(judge), find_key(judge)
        if lacks_key(judge):
            raise FatalError("the judge has no key.", f"Put it into the environment as {variable}.")
        if not (key.isascii() and key.isprintable()):
            raise FatalError("the judge's key has invalid characters.", f"Set {variable} again.")
        # The client of another server must not see the provider's variables.
        names = [name for name in os.environ if name.startswith(f"{judge.backend.upper()}_")]
        hidden = {} if is_provider(judge) else {name: os.environ.pop(name) for name in names}
        try:
            self.client = sdk.Client(
                api_key=key or "none",  # the SDKs insist on one
                base_url=judge.base_url,
                timeout=TIMEOUT_SECONDS,
                max_retries=RETRIES if retries is None else retries,
            )
        finally:
            os.environ.update(hidden)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    @abstractmethod
    def ask(self, request: Request) -> Reply: ...

    @contextmanager
    def translated(self) -> Iterator[None]:
        """Turns the SDK's errors into a FatalError or a CallError."""
        try:
            yield
        except self._sdk.APIStatusError as error:
            raise reported(self.judge, error.body or error.message, error.status_code) from None
        except self._sdk.APIConnectionError as error:
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise UnreachableError(f"nothing answers at {self.client.base_url}.", _START) from None
            if isinstance(error, self._sdk.APITimeoutError):
                raise CallError(because("verdict.timeout", seconds=TIMEOUT_SECONDS)) from None
            down = FatalError(f"the server at {self.client.base_url} closes every connection.", _START)
            raise CallError(because("verdict.dropped"), unless_alone=down) from None
        except (self._sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
            # The SDKs do not validate: a response of another shape only fails where it is read.
            raise CallError(because("verdict.malformed")) from None


def reported(judge: Judge, error: Any, status: int | None = None) -> FatalError | CallError:
    """The error object in a server's response. It is a verdict only if the server answers other requests."""
    fields, key = _fields(error), find_key(judge)
    message = " ".join(str(fields.get("message") or fields.get("detail") or fields).split())
    message = clip(well_formed(message.replace(key, "[key]") if key else message))
    codes = [str(code) for code in (fields.get("code"), fields.get("type")) if code]
    if status == 401:
        return _refused_key(judge, status, message)
    if status == 402 or names_the_account(" ".join([message, *codes])):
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
    fix = "Check the settings under judge, and the account."
    return CallError(failure, unless_alone=FatalError(what, fix))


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
