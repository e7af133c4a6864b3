"""A conversation as the turns that a page shows."""

from rankpress.model.conversations import messages_of
from rankpress.site.data.hashed_files import Row


def turns_of(stored: str, output: str | None = None) -> list[Row]:
    """The turn whose text is `output` has `scored` in its place, since the run's row holds that text."""
    turns = []
    tools: dict[str, str] = {}  # by the id of the call
    for message in messages_of(stored):
        calls = message.get("tool_calls", ())
        tools |= {call["id"]: call["function"]["name"] for call in calls if "id" in call}
        turn = {
            "role": message["role"],
            "name": message.get("name") or tools.get(message.get("tool_call_id", "")),
            "reasoning": message.get("reasoning_content"),
            "text": message["content"],
            "calls": [call["function"] for call in calls],
        }
        turns.append({name: value for name, value in turn.items() if value})
    last: Row = next((turn for turn in reversed(turns) if turn["role"] == "assistant"), {})
    if output and last.get("text") == output:
        last["scored"] = bool(last.pop("text"))
    return turns
