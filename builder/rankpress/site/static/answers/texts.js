// Users' text as elements: plain, folded, with marked parts, or formatted.

import { el, fill } from "../common/dom.js";
import { reasonFormulas, typeset, valueFormulas } from "../common/formulas.js";
import { _, number } from "../common/words.js";
import { formatted, hasFormatting } from "./formatting.js";

const MOST_CHARS = 50_000; // a browser stalls on laying out megabytes
const drawing = [];

/** `marks` are {start, end, kind, title}. Where they overlap, the first wins. */
export function textBlock(text, marks = []) {
  const block = el("pre", { class: "rp-text", tabindex: 0 });
  if (text.length <= MOST_CHARS) return fill(block, marked(text, marks, 0, text.length));
  const start = Math.max(0, Math.min((marks[0]?.start ?? 0) - MOST_CHARS / 2, text.length - MOST_CHARS));
  fill(block, start > 0 && "…", marked(text, marks, start, start + MOST_CHARS));
  const label = _("Show all {count} characters", { count: number(text.length) });
  const more = el("button", { type: "button", class: "rp-button" }, label);
  more.addEventListener("click", () => {
    fill(block, marked(text, marks, 0, text.length));
    more.remove();
  });
  return [block, more];
}

function marked(text, marks, from, to) {
  const inside = marks.flatMap((mark) => [mark.start, mark.end]).filter((at) => from < at && at < to);
  const cuts = [...new Set([from, ...inside, to])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const mark = marks.find((each) => each.start <= cuts[at] && end <= each.end);
    const piece = text.slice(cuts[at], end);
    return mark ? markElement(mark, marks, piece) : piece;
  });
}

const markElement = (mark, marks, content) =>
  el("mark", { class: `rp-mark-${mark.kind}`, title: mark.title, "data-first": mark === marks[0] && "" }, content);

/** Once all is drawn, scrolls each text's own box to its first mark, and leaves the page where it is. */
export async function revealMarks(element) {
  await Promise.all(drawing.splice(0));
  for (const block of element.querySelectorAll(":is(.rp-text, .rp-formatted):has(mark[data-first])")) {
    const offset = block.querySelector("[data-first]").getBoundingClientRect().top - block.getBoundingClientRect().top;
    block.scrollTop += offset - block.clientHeight / 2;
  }
}

/** Closed at first. `content` is drawn when it opens. */
export function folded(summary, text, content = () => textBlock(text)) {
  const size = el("span", { class: "rp-muted" }, ` ${_("({count} characters)", { count: number(text.length) })}`);
  const details = el("details", { class: "rp-folded" }, el("summary", {}, summary, size));
  details.addEventListener("toggle", () => details.append(...[content()].flat()), { once: true });
  return details;
}

/** `work` resolves to whether it has drawn anything in `view`. Until then, and otherwise, `recorded` is shown. */
function withRecordedText(tag, recorded, view, work) {
  const source = el(tag, {}, recorded);
  const toggle = el("button", { type: "button", class: "rp-source", hidden: "" }, _("Recorded text"));
  const show = (isRecorded) => {
    [view.hidden, source.hidden, toggle.ariaPressed] = [isRecorded, !isRecorded, String(isRecorded)];
  };
  toggle.addEventListener("click", () => {
    show(source.hidden);
    revealMarks(source.hidden ? view : source);
  });
  show(true);
  const finish = (drawn) => {
    toggle.hidden = !drawn;
    show(!drawn);
  };
  drawing.push(work.then(finish, console.error));
  return [view, source, toggle];
}

/** A prompt or a reply: with its Markdown and formulas drawn, if it has any, and the recorded text a click away. */
export function formattedBlock(text, marks = [], pictures = []) {
  const isPlain = text.length > MOST_CHARS || marks.some((mark) => mark.kind === "error") || !hasFormatting(text);
  if (isPlain && !pictures.length) return textBlock(text, marks);
  const view = el("div");
  const work = formatted(text, marks, (mark, content) => markElement(mark, marks, content), pictures);
  return withRecordedText(
    "div",
    textBlock(text, marks),
    view,
    work.then((block) => fill(view, block)),
  );
}

/** A reference or an extracted answer. */
export function valueText(text) {
  if (!valueFormulas(text).length) return el("code", {}, text);
  const view = el("span", { class: "rp-typeset" }, text);
  const work = typeset(view, valueFormulas, true).then(() => view.firstElementChild);
  return withRecordedText("span", el("code", {}, text), view, work);
}

/** An element that holds a reason, whose formulas are drawn. */
export function withFormulas(element) {
  drawing.push(typeset(element, reasonFormulas, true).catch(console.error));
  return element;
}
