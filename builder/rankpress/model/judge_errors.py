"""What a judge's error means: a refusal, a fault of the account, or a sentence of an older release."""

import re

from rankpress.model.judging import Verdict
from rankpress.model.messages import Message

# The finish reasons and error codes of the providers' content filters, and the words of their messages.
_FILTERED = re.compile(
    r"""refusal | content[ _-]?(filter|policy|management|moderation|exists\ risk) | moderation | flagged
    | safety | prohibited | blocklist | spii | guardrail | sensitive$ | usage\ polic | invalid_prompt
    | inappropriate\ content | data_inspection_failed | recitation""",
    re.IGNORECASE | re.VERBOSE,
)
# The providers' error codes and messages for an account that is empty, over its budget or closed.
_ACCOUNT = re.compile(
    r"""credit\ balance | insufficient[ _](balance|credit|funds|quota) | billing_ | arrearage
    | (out\ of|more|available)\ credits | (usage|spend(ing)?|billing\ hard)\ limit | current\ quota
    | budget\ has\ been\ exceeded | budget_exceeded | api[ _]key[ _](not\ valid|invalid|expired)
    | (account|organi[sz]ation)[ _](has\ been\ |is\ |was\ )?(disabled|deactivated|suspended|not\ active)""",
    re.IGNORECASE | re.VERBOSE,
)
# A reply that opens like "I'm sorry, but I can't help with that."
_DECLINES = re.compile(
    r"""\W* ((I(['’]m|\ am)\ )?sorry | I\ apologi[sz]e | unfortunately | es\ tut\ mir\ leid)?
    [\s,.]* (but\ |aber\ )?
    ( I\ (can['’]?t | cannot | can\ not | won['’]t | will\ not | must\ (decline|refuse))
    | I(['’]m|\ am)\ (unable|not\ able)
    | ich\ kann\ [^.]{0,80}nicht)""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCES = {
    r"The reply is not exactly one JSON object\.": "verdict.not_json",
    r"The reply gives no reason\.": "verdict.no_reason",
    r"The reply has none of the rubric's labels\.": "verdict.no_label",
    r"The reply has no score\.": "verdict.no_score",
    r"The reply prefers neither first, nor second, nor a tie\.": "verdict.no_preference",
    r"The reply only repeats a verdict that the answer quotes\.": "verdict.echo",
    r"In the reply, (?P<name>.*) is not a list of texts\.": "verdict.no_list",
    r"The reply did not finish normally: (?P<reason>.*)\.": "verdict.unfinished",
    r"The recorded verdict has no label\.": "verdict.blank",
    r"The request is longer than the limit of (?P<limit>.*) characters\.": "verdict.too_long",
    r"The request failed in its batch: (?P<reason>.*)\.": "verdict.failed_in_batch",
    r"The server read only part of the request\.": "verdict.request_cut",
    r"The server answered with HTTP (?P<status>.*)\.": "verdict.http",
    r"The server did not answer within (?P<seconds>.*) seconds\.": "verdict.timeout",
    r"The server's response is not one of this API\.": "verdict.malformed",
}


def names_a_filter(text: str) -> bool:
    return bool(_FILTERED.search(text))


def names_the_account(text: str) -> bool:
    return bool(_ACCOUNT.search(text))


def is_account_fault(verdict: Verdict) -> bool:
    """Older verdict files hold these as judge errors. They say nothing about an answer."""
    return verdict.error is not None and names_the_account(verdict.error.args.get("message", ""))


def is_refusal(verdict: Verdict) -> bool:
    """Whether the judge or its provider declined because of what the answer says."""
    if verdict.fault != "judge_error" or verdict.error is None:
        return False
    if verdict.error.id == "verdict.unfinished":
        return names_a_filter(verdict.error.args.get("reason", ""))
    if verdict.error.id in ("verdict.not_json", "verdict.blank"):
        return bool(_DECLINES.match(verdict.raw.rpartition("</think>")[2][:400]))
    return verdict.error.id == "verdict.filtered"


def error_in(sentence: str) -> Message | None:
    for pattern, name in _SENTENCES.items():
        if found := re.fullmatch(pattern, sentence):
            return Message(name, found.groupdict())
    return None


def with_error_id(verdict: Verdict) -> Verdict:
    """Older verdict files and format 1 hold a judge error's English sentence under `reason`."""
    error = error_in(verdict.reason) if verdict.fault == "judge_error" and not verdict.error else None
    return verdict._replace(reason="", error=error) if error else verdict
