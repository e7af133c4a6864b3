"""What is left of an output without reasoning and special tokens, and the technical status that follows."""

import re

from rankpress.model.board import Run
from rankpress.model.conversations import final_tool_calls, is_normal_end
from rankpress.model.results import Span

# All of Unicode's white space, which ends at U+3000, and the invisible characters that it leaves out.
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u2060\ufeff"

_ANY_TAG = re.compile(r"<[|｜/A-Za-z]")
# Every tag in the patterns below holds one of these. Most documents in XML hold none, and are not searched.
_TAG_PARTS = (
    *("|", "｜", "think", "thought", "reasoning", "reflection", "monologue", "unused9"),
    *("_turn", "pad>", "os>", "eos_", "/s>", "<s>"),
)

# gpt-oss. A server that drops the special tokens leaves "analysis…assistantfinal…".
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final\b.{0,40}?<\|message\|>")
_TOOL_CHANNEL = re.compile(r"(?:<\|channel\|>|assistant)(?:commentary)? ?(?=to=functions\.)")
_OTHER_CHANNEL = re.compile(r"<\|channel\|>(?:analysis|commentary)|analysis[A-Z]\w*+(?:[:,]? [\w\"]|'\w)")

# Reasoning between plain lines, as Ollama's command line prints it, or under headings.
_PLAIN_THINKING = {"Thinking...\n": "\n...done thinking.\n", "## Thinking\n": "\n## Final Response\n"}
_MARKED_STARTS = ("analysis", *_PLAIN_THINKING)

_START_TOKENS = re.compile(
    r"""(?>(?:\s*+(?:
        <pad> | <bos> | </s> | <s>(?=\ (?!<)) | <\|begin_of_text\|> | <｜Assistant｜> | <\|assistant\|>
        | <\|(?:im_)?start\|>assistant | <start_of_turn>model | <\|turn>model
        | <\|start_header_id\|>assistant<\|end_header_id\|>
    ))*)""",
    re.VERBOSE,
)
_END_TOKEN = re.compile(
    r"""<(?:
        \|(?: im_end | endoftext | end_of_text | eot_id | eom_id | eot | end | return | call | user | eos
            | endofturn | end_of_turn | role_end | end_of_solution | END_RESPONSE | END_OF_TURN_TOKEN )\|
        | [｜|]end[▁_]of[▁_]sentence[｜|] | turn\| | end_of_turn | EOS_TOKEN | seed:eos
        | (?P<element> /s | eos | pad )
    )>""",
    re.VERBOSE,
)

# Tags that only reasoning models write. The group "closing" takes part in a tag that ends a block.
_THINK_TAG = re.compile(
    r"""<(?:
        (?: \w{1,12}: )? think(?:ing)? > | \|(?: begin_of_thought | START_THINKING | inner_prefix )\|>
        | \|channel>thought | unused94>thought
        | (?P<closing>
            / (?: \w{1,12}: )? think(?:ing)? | channel\| | unused95
            | \|(?: end_of_thought | begin_of_solution | END_THINKING | START_RESPONSE | inner_suffix )\|
        )>
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# Each has a pattern of its own: with several first characters, a search is ten times as slow.
_OTHER_TAGS = {
    "THINK]": re.compile(r"\[(?P<closing>/)?THINK\]"),
    "think▷": re.compile(r"◁(?P<closing>/)?think▷"),
}
# Ordinary words, which an answer in XML may use for its elements.
_WORD_TAG = re.compile(
    r"<(?P<closing>/)?(?:reasoning|thoughts?|thought_process|scratchpad|reflection|inner_monologue)>",
    re.IGNORECASE,
)
_OPENING_TAG = re.compile(r"<[A-Za-z][\w:.-]*+(?:\s[^<>]{0,500}+)?(?<!/)>")
# A string value in JSON, or an argument of a call: {"text": "what does </think> do"}, save(text="<eos>").
_STRING_VALUE = re.compile(
    r"""" (?: (?<="[:,]") | (?<="[:,][ ]") | (?<=\[") | (?<=[ ][ ]") | (?<=\w=") )
        (?>(?: [^"\\\n]++ | \\. )*) " (?= , \s*+ (?: " | \w++= ) | \s*+ [\]})] )""",
    re.VERBOSE,
)


def clean(output: str) -> str:
    """Drop reasoning blocks, special tokens, and all that follows the end of the model's turn."""
    if not may_have_markers(output):
        return output.strip(_BLANK)
    return "".join([output[start:end] for start, end in _kept(output)]).strip(_BLANK)


def answer_span(output: str) -> Span:
    """From the first to the last character that `clean` keeps. Empty, at the end, if it keeps none."""
    length = len(clean(output))
    return recorded_span(output, (0, length)) if length else (len(output), len(output))


def recorded_span(output: str, span: Span) -> Span:
    """Where a part of the cleaned text stands in the output."""
    kept = _kept(output)
    joined = "".join([output[start:end] for start, end in kept])
    blank = len(joined) - len(joined.lstrip(_BLANK))

    def place(position: int) -> int:
        for start, end in kept:
            if position < end - start:
                return start + position
            position -= end - start
        return len(output)

    return place(blank + span[0]), place(blank + span[1] - 1) + 1


def technical_status(run: Run, cleaned: str) -> str:
    if run.status != "ok":
        return run.status
    if not cleaned and not (run.messages and final_tool_calls(run.messages)):
        return "empty_output"
    if run.done_reason and not is_normal_end(run.done_reason):
        return f"done_reason_{run.done_reason.lower()}"
    return "ok"


def may_have_markers(output: str) -> bool:
    return "<" in output or _has_plain_markers(output)


def _has_plain_markers(output: str) -> bool:
    has_word = ("]" in output and "THINK]" in output) or "▷" in output or "assistantfinal" in output
    return has_word or output.startswith(_MARKED_STARTS)


def _kept(output: str) -> list[Span]:
    has_tags = "<" in output and _ANY_TAG.search(output) and any(map(output.lower().__contains__, _TAG_PARTS))
    if not (has_tags or _has_plain_markers(output)):
        return [(0, len(output))]
    output = _STRING_VALUE.sub(lambda value: "_" * len(value[0]), output)
    start = _final_channel(output)
    end = _end_of_turn(output, start)
    kept: list[Span] = []
    inside = False
    for tag in _reasoning_tags(output, start, end):
        if tag["closing"]:
            # Without an opening tag it ends a block that began in the prompt, as in some chat templates.
            if not inside:
                kept.clear()
            start, inside = tag.end(), False
        elif not inside:
            kept.append((start, tag.start()))
            inside = True
    # A block that never closes runs to the end.
    return kept if inside else [*kept, (start, end)]


def _final_channel(output: str) -> int:
    """Where the reply to the user begins. That is the end, if gpt-oss never got past its analysis."""
    if final := _FINAL_CHANNEL.search(output):
        return final.end()
    if (position := output.find("assistantfinal")) >= 0:
        return position + len("assistantfinal")
    for opening, closing in _PLAIN_THINKING.items():
        if output.startswith(opening) and (position := output.find(closing)) >= 0:
            return position + len(closing)
    tokens = _START_TOKENS.match(output)
    start = tokens.end() if tokens else 0
    if not _OTHER_CHANNEL.match(output, start):
        return start
    call = _TOOL_CHANNEL.search(output, start)
    return call.start() if call else len(output)


def _end_of_turn(output: str, start: int) -> int:
    is_markup: dict[str, bool] = {}
    for token in _END_TOKEN.finditer(output, start):
        before, after = output[token.start() - 1 : token.start()], output[token.end() : token.end() + 1]
        if before == after and before in ("`", '"', "'"):
            continue  # the answer is about the token
        if name := token["element"]:
            if name not in is_markup:
                partners = ("<s>", "<s ") if name == "/s" else (f"</{name}>",)
                is_markup[name] = any(output.find(partner, start) >= 0 for partner in partners)
            if is_markup[name]:
                continue
        return token.start()
    return len(output)


def _reasoning_tags(output: str, start: int, end: int) -> list[re.Match[str]]:
    own = next((tag for cue, tag in _OTHER_TAGS.items() if cue[-1] in output and cue in output), _THINK_TAG)
    if tags := list(own.finditer(output, start, end)):
        return tags
    tags = list(_WORD_TAG.finditer(output, start, end))
    return [] if tags and _is_content(output[start : tags[0].start()], tags) else tags


def _is_content(before: str, tags: list[re.Match[str]]) -> bool:
    """Whether <reasoning> is part of a document or of code, or is only mentioned in a sentence."""
    in_element = len(_OPENING_TAG.findall(before)) > before.count("</")
    in_code = before.count("`") % 2 == 1 or before.lstrip().startswith(("{", "["))
    mentioned = len(tags) == 1 and not tags[0]["closing"] and bool(before.rpartition("\n")[2].strip())
    return in_element or in_code or mentioned
