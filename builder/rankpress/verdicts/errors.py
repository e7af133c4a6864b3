"""Why a verdict is a judge error. A verdict keeps the English sentence, which the site translates."""

from enum import StrEnum

from rankpress.model.messages import say


class Why(StrEnum):
    NOT_JSON = say("The reply is not exactly one JSON object.").id
    NO_REASON = say("The reply gives no reason.").id
    NO_LABEL = say("The reply has none of the rubric's labels.").id
    NO_SCORE = say("The reply has no score.").id
    NO_PREFERENCE = say("The reply prefers neither first, nor second, nor a tie.").id
    ECHO = say("The reply only repeats a verdict that the answer quotes.").id
    NO_LIST = say("In the reply, {name} is not a list of texts.").id
    UNFINISHED = say("The reply did not finish normally: {reason}.").id
    BLANK = say("The recorded verdict has no label.").id
    TOO_LONG = say("The request is longer than the limit of {limit} characters.").id
    IN_BATCH = say("The request failed in its batch: {reason}.").id
    CUT = say("The server read only part of the request.").id
    HTTP = say("The server answered with HTTP {status}.").id
    TIMEOUT = say("The server did not answer within {seconds} seconds.").id
    MALFORMED = say("The server's response is not one of this API.").id
