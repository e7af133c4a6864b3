// Users' text as elements: plain, folded, with marked parts, or with its formulas typeset.

import { el, fill } from "../common/dom.js";
import { _, number } from "../common/words.js";

const MOST_CHARS = 50_000; // a browser stalls on laying out megabytes
const MATHML = "http://www.w3.org/1998/Math/MathML";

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
    const attributes = mark && {
      class: `rp-mark-${mark.kind}`,
      title: mark.title,
      "data-first": mark === marks[0] && "",
    };
    return mark ? el("mark", attributes, piece) : piece;
  });
}

/** Scrolls each text's own box to its first mark, and leaves the page where it is. */
export function revealMarks(element) {
  for (const block of element.querySelectorAll("pre:has(> mark[data-first])")) {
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

function mathElement(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  const element = document.createElementNS(MATHML, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children.map(mathElement));
}

/** `plain` shows the recorded text, and `pieces` come from formulas.py. A button switches between the two. */
export function typeset(plain, pieces, isBlock = false) {
  if (!pieces) return plain;
  const attributes = isBlock ? { class: "rp-typeset rp-block", tabindex: 0 } : { class: "rp-typeset" };
  const formulas = el(isBlock ? "div" : "span", attributes, pieces.map(mathElement));
  const source = el(isBlock ? "div" : "span", { hidden: "" }, plain);
  const toggle = el("button", { type: "button", class: "rp-source", "aria-pressed": "false" }, _("Recorded text"));
  toggle.addEventListener("click", () => {
    [formulas.hidden, source.hidden] = [source.hidden, formulas.hidden];
    toggle.ariaPressed = String(formulas.hidden);
  });
  return [formulas, source, toggle];
}
