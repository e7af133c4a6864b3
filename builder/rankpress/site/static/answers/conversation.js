// A conversation turn by turn, as data_folder.py publishes it.

import { el } from "../common/dom.js";
import { _, term } from "../common/words.js";
import { quotesIn } from "./marks.js";
import { folded, formattedBlock, textBlock } from "./texts.js";

const OPEN_CHARS = 1_200; // a longer part is folded
const OPEN_DATA_CHARS = 300; // the same for what a tool returned
const PREVIEW_CHARS = 90;
const JSON_TOKEN = /"(?:\\.|[^"\\])*"|[{[]\s*[}\]]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** A part with a mark or a picture is never folded. */
function part(text, most, marks, isData, pictures = []) {
  const whole = () => (isData && !pictures.length ? dataBlock(text, marks) : formattedBlock(text, marks, pictures));
  return text.length <= most || marks.length || pictures.length
    ? whole()
    : folded(`${text.slice(0, PREVIEW_CHARS)}…`, text, whole);
}

function isJson(text) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** JSON is indented. Only its white space changes, so 1.0 stays 1.0, and the marks move with their text. */
function dataBlock(text, marks) {
  if (!isJson(text)) return textBlock(text, marks);
  let [indented, depth] = ["", 0];
  const shifts = [];
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token === "}" || token === "]") indented += `\n${"  ".repeat(--depth)}`;
    shifts.push([index, indented.length - index]);
    indented += token === ":" ? ": " : token;
    if (token === "{" || token === "[") depth++;
    if (token === "{" || token === "[" || token === ",") indented += `\n${"  ".repeat(depth)}`;
  }
  const moved = (at) => at + (shifts.findLast(([index]) => index <= at)?.[1] ?? 0);
  const movedMarks = marks.map((mark) => ({ ...mark, start: moved(mark.start), end: moved(mark.end - 1) + 1 }));
  return el("div", { class: "rp-data" }, textBlock(indented, movedMarks));
}

function turnItem({ role, name, reasoning, text, scored, calls = [] }, answer, isPrompt, quotes, pictures) {
  const most = role === "tool" ? OPEN_DATA_CHARS : isPrompt ? Number.POSITIVE_INFINITY : OPEN_CHARS;
  const call = (each, at) =>
    el(
      "div",
      { class: "rp-call" },
      el("span", { class: "rp-muted" }, `${_("Tool call")} `),
      el("code", {}, each.name),
      each.arguments && part(each.arguments, OPEN_CHARS, quotes(each.arguments, at), true),
    );
  return el(
    "li",
    { "data-role": role },
    el("p", { class: "rp-speaker" }, el("b", {}, term("role", role)), name && [" ", el("code", {}, name)]),
    reasoning && folded(_("Reasoning"), reasoning),
    scored ? answer : text && part(text, most, quotes(text), role === "tool", pictures.placesIn(text)),
    calls.map(call),
    !(scored || text || calls.length) && el("p", { class: "rp-muted" }, _("There is no text.")),
  );
}

/** `answer` stands in the turn that was scored. Without it these are a prompt's messages, whose last is not folded. */
export function conversation(turns, pictures, answer, result = {}) {
  const quotes = (at) => (text, call) => quotesIn(result, text, at, call);
  const items = turns.map((turn, at) =>
    turnItem(turn, answer, !answer && at === turns.length - 1, quotes(at), pictures),
  );
  return el("ol", { class: "rp-turns", "aria-label": _("Conversation") }, items);
}
