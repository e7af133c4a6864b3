"""What readers see in place of the record's own words, on pages and in the browser alike."""

from rankpress.model.messages import say
from rankpress.site.wording import Wording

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
        "scored": say("Scored"),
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
    },
    "step": {
        "passed": say("Passed"),
        "partial": say("Partly passed"),
        "failed": say("Failed"),
        "open": say("Open"),
        "not_reached": say("Not reached"),
    },
    "match": {"exact": say("Exact"), "contained": say("Contained"), "partial": say("Partial")},
}


def terms(words: Wording) -> dict[str, dict[str, str]]:
    return {
        kind: {key: words.worded(term) for key, term in of_kind.items()} for kind, of_kind in _TERMS.items()
    }
