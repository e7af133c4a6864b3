"""What readers see in place of the record's own words, on pages and in the browser alike."""

from rankpress.model.messages import say
from rankpress.model.votes import UNPLACED
from rankpress.site.i18n.wording import Wording

_TERMS = {
    "outcome": {
        "right": say("Right"),
        "partial": say("Partly right"),
        "wrong": say("Wrong"),
        "failed": say("Run failed"),
        "no_rule": say("No rule"),
        "untrusted": say("Judge untrusted"),
        "pending": say("Verdict pending"),
        "judge_error": say("Judge error"),
        "anomaly": say("Anomaly"),
        "unscored": say("No score"),
        "scored": say("Scored"),
        "measured": say("Measured"),
        "reported": say("Reported"),
        "missing": say("Not run"),
    },
    "state": {
        "scored": say("Scored"),
        "no_rule": say("No rule"),
        "not_counted": say("Not yet counted"),
        "untrusted": say("Judge untrusted"),
    },
    "doubt": {"all_fail": say("Every model fails"), "weak_only": say("Only weak models pass")},
    "status": {
        "ok": say("Finished"),
        "timeout": say("Timeout"),
        "api_error": say("API error"),
        "non_success_return_code": say("Process failed"),
        "empty_output": say("Empty answer"),
        "done_reason_length": say("Cut off (length)"),
        "done_reason_max_tokens": say("Cut off (max_tokens)"),
        "done_reason_content_filter": say("Stopped by a content filter"),
        "done_reason_safety": say("Stopped by a safety filter"),
        "done_reason_refusal": say("Refused"),
    },
    "step": {
        "passed": say("Passed"),
        "partial": say("Partly passed"),
        "failed": say("Failed"),
        "open": say("Open"),
        "not_reached": say("Not reached"),
    },
    "label": {
        "correct": say("Correct"),
        "mostly_correct": say("Mostly correct"),
        "partial": say("Partly correct"),
        "wrong": say("Wrong"),
        "not_answered": say("Not answered"),
    },
    "verdict": {
        "counted": say("Counted"),
        "settled": say("Settled by a person's label"),
        "replaced": say("The other verdicts count"),
        "refused": say("Refused, counts as 0"),
        "unscored": say("No score"),
        "untrusted": say("Not counted"),
        "not_counted": say("Not yet counted"),
    },
    "cause": {
        "tests": say("Tests"),
        "coverage": say("Coverage"),
        "rule": say("Rule"),
        "reference": say("Reference"),
        "judge": say("Judge"),
        "method": say("Way of ranking"),
        "engine": say("Software"),
        "mixed": say("Mixed"),
        "answers": say("Answers"),
        "votes": say("Votes"),
    },
    "basis": {"rule": say("Rule"), "judge": say("Judge"), "recorded": say("Recorded elsewhere")},
    "unplaced": {str(reason): sentence for reason, sentence in UNPLACED.items()},
    "hidden": {
        "private": say("(private)"),
        "withheld": say("(withheld)"),
        "repeats": say("It repeats the text of a private test."),
    },
    "role": {
        "system": say("System"),
        "developer": say("Developer"),
        "user": say("User"),
        "assistant": say("Assistant"),
        "tool": say("Tool result"),
    },
    "kind": {
        "number": say("Read as a number"),
        "choice": say("Read as an option"),
        "choices": say("Read as a set of options"),
        "yes_no": say("Read as yes or no"),
        "formula": say("Read as a formula"),
        "list": say("Read as a list in order"),
        "literal": say("Read as code or symbols"),
        "text": say("Read as a short text"),
    },
    "match": {"exact": say("Exact"), "contained": say("Contained"), "partial": say("Partial")},
}


KNOWN_STATUSES = _TERMS["status"].keys()


def terms(words: Wording) -> dict[str, dict[str, str]]:
    return {
        kind: {key: words.worded(term) for key, term in of_kind.items()} for kind, of_kind in _TERMS.items()
    }


def status_term(words: Wording, status: str) -> str:
    """Providers and owners have statuses of their own, so not every one has a term."""
    if term := _TERMS["status"].get(status):
        return words.worded(term)
    plain = status.removeprefix("done_reason_").replace("_", " ")
    return words.gettext("Stopped ({reason})", reason=plain) if status.startswith("done_reason_") else plain
