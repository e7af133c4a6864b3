// A text with its Markdown and formulas drawn. The parser only gives tokens, and the elements are made here from a
// short list: so a model's text has no links, pictures, HTML or styles.

import { el } from "../common/dom.js";
import { delimitedFormulas, loadKatex } from "../common/formulas.js";

// Private-use characters stand for a formula or a picture, and for the two ends of a mark, while Markdown is parsed.
const [INSERT, MARK, MARK_END, STOP] = "\ue000\ue001\ue002\ue003";
const STAND_IN = /([\ue000-\ue002]\d*\ue003)/;
const MARKDOWN = /\*\*\S|`|^ {0,3}(?:#{1,6} |[-*] |> |\|.*\|\s*$)/m;
const DOCUMENT = /^\s*(?:[<{]|\[\s*["{[]|@prefix|(?:def|class|import|from) \w|diff --git)/;
const LINE_PREFIX = /^\s*(?:(?:#{1,6}|[-*>]|\d+[.)]) +|```\w*\n)*/;
const CODE_LINE = /^(?: {4}|\t)(?![ \t]*(?:[-*$\\]|\d+[.)]))[^\n]*(?:[;:{}]|return .*|\w\(.*\))$/m;
const OFF = ["link", "image", "autolink", "reference", "entity", "escape", "code", "lheading", "strikethrough"];
const TAGS = new Set([
  "p",
  "ul",
  "ol",
  "li",
  "blockquote",
  "table",
  "thead",
  "tbody",
  "tr",
  "th",
  "td",
  "strong",
  "em",
]);

let loading;
const loadParser = () =>
  (loading ??= import("../vendor/markdown-it/markdown-it.min.js").then((module) => module.default().disable(OFF)));

/** Whether a formatted view would help. A document, or code without a fence, would lose its layout in one. */
export function hasFormatting(text) {
  if (DOCUMENT.test(text) || /[\ue000-\ue003]/.test(text)) return false;
  if (delimitedFormulas(text).length > 0) return true;
  return MARKDOWN.test(text) && !CODE_LINE.test(text.replace(/```.*?(?:```|$)/gs, ""));
}

/** The text with stand-ins. A mark that touches a formula takes in all of it. */
function withStandIns(text, inserts, marks) {
  const around = (at) => inserts.find(({ start, end }) => start < at && at < end);
  const edits = inserts.map(({ start, end }, at) => [start, end, `${INSERT}${at}${STOP}`]);
  let done = 0;
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    const atLineStart = !mark.start || text[mark.start - 1] === "\n";
    const prefix = atLineStart ? LINE_PREFIX.exec(text.slice(mark.start, mark.end))[0].length : 0;
    const [start, end] = [around(mark.start)?.start ?? mark.start + prefix, around(mark.end)?.end ?? mark.end];
    if (end <= Math.max(start, done)) continue;
    const from = Math.max(start, done);
    edits.push([from, from, `${MARK}${marks.indexOf(mark)}${STOP}`], [end, end, MARK_END + STOP]);
    done = end;
  }
  edits.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const pieces = edits.map(([start, , standIn], at) => text.slice(edits[at - 1]?.[1] ?? 0, start) + standIn);
  return pieces.join("") + text.slice(edits.at(-1)?.[1] ?? 0);
}

/** `marks` are {start, end}, and `marked(mark, content)` makes a piece of one. See pictures.js for `pictures`. */
export async function formatted(text, marks, marked, pictures) {
  const holds = (formula) => pictures.some(({ start }) => formula.start <= start && start < formula.end);
  const formulas = delimitedFormulas(text).filter((formula) => !holds(formula));
  const [parser, drawFormula] = await Promise.all([loadParser(), formulas.length > 0 && loadKatex()]);
  const inserts = [...formulas.map((formula) => ({ ...formula, draw: () => drawFormula(formula) })), ...pictures];
  let mark = null;

  function pieces(content, isCode = false) {
    return content.split(STAND_IN).flatMap((piece) => {
      const at = Number.parseInt(piece.slice(1), 10);
      if (piece[0] === MARK || piece[0] === MARK_END) mark = marks[at];
      if (!piece || piece[0] === MARK || piece[0] === MARK_END) return [];
      const insert = piece[0] === INSERT && inserts[at];
      const plain = isCode ? piece : piece.replaceAll("\\$", "$");
      const node = insert ? (insert.draw() ?? text.slice(insert.start, insert.end)) : plain;
      return mark ? marked(mark, node) : node;
    });
  }

  function add(root, tokens) {
    const open = [root];
    for (const [at, token] of tokens.entries()) {
      const parent = open.at(-1);
      if (token.nesting > 0) open.push(parent.appendChild(container(token, tokens[at - 1])));
      else if (token.nesting < 0) open.pop().append(parent.dataset.literal ?? "");
      else if (token.type === "inline") add(parent, token.children);
      else if (token.type === "fence")
        parent.append(
          el("pre", { tabindex: 0 }, pieces(token.info, true), token.info && "\n", pieces(token.content, true)),
        );
      else if (token.type === "code_inline") parent.append(el("code", {}, pieces(token.content, true)));
      else if (token.type === "hr") parent.append(el("hr"));
      else parent.append(...(token.type.endsWith("break") ? ["\n"] : pieces(token.content)));
    }
    return root;
  }

  return add(el("div", { class: "rp-formatted", tabindex: 0 }), parser.parse(withStandIns(text, inserts, marks), {}));
}

function container(token, before) {
  // __init__ and 2*3*4 mean what they say.
  const inWord = token.markup[0] === "*" && /[\w)]$/.test(before?.content ?? "");
  if (["em", "strong"].includes(token.tag) && (token.markup[0] === "_" || inWord)) {
    return el("span", { "data-literal": token.markup }, token.markup);
  }
  // An item keeps the number that was written, and a heading stays out of the page's own outline.
  if (token.tag === "li") return el("li", { value: token.info || null });
  return TAGS.has(token.tag) ? el(token.hidden ? "span" : token.tag) : el("p", { class: "rp-heading" });
}
