"""A judge error's reason is kept as an English sentence. This finds the sentence again, to translate it."""

import re

from rankpress.model.messages import say
from rankpress.site.wording import Wording

# As verdicts/replies.py and judge/ word them. One that is not listed is shown in English.
_REASONS = (
    say("The reply is not exactly one JSON object."),
    say("The reply gives no reason."),
    say("The reply has none of the rubric's labels."),
    say("The reply has no score."),
    say("The reply prefers neither first, nor second, nor a tie."),
    say("The reply only repeats a verdict that the answer quotes."),
    say("In the reply, {name} is not a list of texts."),
    say("The reply did not finish normally: {reason}."),
    say("The recorded verdict has no label."),
    say("The request is longer than the limit of {limit} characters."),
    say("The request failed in its batch: {reason}."),
    say("The server read only part of the request."),
    say("The server answered with HTTP {status}."),
    say("The server did not answer within {seconds} seconds."),
    say("The server's response is not one of this API."),
)
_PATTERNS = {reason.id: re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*)", re.escape(reason.id)) for reason in _REASONS}


def error_reason(words: Wording, reason: str) -> str:
    for sentence, pattern in _PATTERNS.items():
        if found := re.fullmatch(pattern, reason):
            return words.gettext(sentence, **found.groupdict())
    return reason
