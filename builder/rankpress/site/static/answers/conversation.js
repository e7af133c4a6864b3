// A conversation turn by turn, as conversation_rows.py publishes it.

import { el } from "../common/dom.js";
import { _, term } from "../common/words.js";
import { folded, textBlock, typeset } from "./texts.js";

const OPEN_CHARS = 1_200; // a longer part is folded
const OPEN_DATA_CHARS = 300; // the same for what a tool returned
const PREVIEW_CHARS = 90;

function part(text, most, pieces) {
  const whole = () => typeset(textBlock(text), pieces, true);
  return text.length <= most ? whole() : folded(`${text.slice(0, PREVIEW_CHARS)}…`, text, whole);
}

function turnItem({ role, name, reasoning, text, typeset: pieces, scored, calls = [] }, answer, isPrompt) {
  const most = role === "tool" ? OPEN_DATA_CHARS : isPrompt ? Number.POSITIVE_INFINITY : OPEN_CHARS;
  const call = (each) =>
    el(
      "div",
      { class: "rp-call" },
      el("span", { class: "rp-muted" }, `${_("Tool call")} `),
      el("code", {}, each.name),
      each.arguments && part(each.arguments, OPEN_CHARS),
    );
  return el(
    "li",
    { "data-role": role },
    el("p", { class: "rp-speaker" }, el("b", {}, term("role", role)), name && [" ", el("code", {}, name)]),
    reasoning && folded(_("Reasoning"), reasoning),
    scored ? answer : text && part(text, most, pieces),
    calls.map(call),
    !(scored || text || calls.length) && el("p", { class: "rp-muted" }, _("There is no text.")),
  );
}

/** `answer` stands in the turn that was scored. Without it these are a prompt's messages, whose last is not folded. */
export function conversation(turns, answer) {
  const items = turns.map((turn, at) => turnItem(turn, answer, !answer && at === turns.length - 1));
  return el("ol", { class: "rp-turns", "aria-label": _("Conversation") }, items);
}
