// Where in an answer's text its result points: the line of an error, the extracted part, the judge's quotes.

import { _ } from "../common/words.js";

const SHORTEST_QUOTE = 3;
const QUOTED = /“([^”]+)”|„([^“”]+)[“”]|«([^»]+)»|"([^"]+)"|`([^`]+)`|(?<!\w)['‘](.+?)['’](?!\w)/g;

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");

/** The last match that is no part of a longer word or number. */
function lastMatch(text, pattern, flags = "") {
  const before = String.raw`(?<![\p{sc=Latin}\p{N}]|\d[.,](?=\d))`;
  const after = String.raw`(?![\p{sc=Latin}\p{N}]|(?<=\d)[.,]\d)`;
  const match = [...text.matchAll(new RegExp(`${before}${pattern}${after}`, `gu${flags}`))].at(-1);
  return match && { start: match.index, end: match.index + match[0].length };
}

function extractedPart(text, extracted) {
  if (!extracted?.trim() || extracted.trim() === text.trim()) return null;
  const head = extracted.replace(/…$/, ""); // a long one is clipped
  const exact = text.lastIndexOf(head);
  return (
    lastMatch(text, escaped(head)) ??
    // A number is stored without its separators.
    (/^[-\d.,]+$/.test(head) ? lastMatch(text, [...head].map(escaped).join("[,._'\\s]?")) : null) ??
    lastMatch(text, escaped(head), "i") ??
    (exact < 0 ? null : { start: exact, end: exact + head.length })
  );
}

/** Checks count lines from the first one that is not blank. */
function linePart(text, line) {
  let start = text.length - text.trimStart().length;
  for (let at = 1; at < line; at++) {
    start = text.indexOf("\n", start) + 1;
    if (!start) return null;
  }
  const end = text.indexOf("\n", start);
  return { start, end: end < 0 ? text.length : Math.max(end, start + 1) };
}

/** Older verdicts have no `quote`, but often quote in their reason. */
function quotedParts(text, { quote, fault, reason, found }) {
  const start = quote && !fault ? text.indexOf(quote) : -1;
  if (start >= 0) return [{ start, end: start + quote.length }];
  const quotes = [...(reason ?? "").matchAll(QUOTED)].map((match) => match.slice(1).find(Boolean));
  return [...quotes, ...(found ?? [])]
    .map((quote) => quote.replace(/[.,;…]+$/, "").trim())
    .filter((quote) => quote.length >= SHORTEST_QUOTE)
    .map((quote) => lastMatch(text, escaped(quote), "i"));
}

/** For `textBlock`, the most telling first. */
export function marksOf(text, result, verdicts) {
  const as = (kind, title) => (part) => (part ? [{ ...part, kind, title }] : []);
  const faults = result.steps.filter((step) => step.line && step.state !== "passed");
  return [
    ...faults.map((step) => linePart(text, step.line)).flatMap(as("error", _("The line of the error"))),
    ...as("extracted", _("Extracted"))(extractedPart(text, result.extracted)),
    ...verdicts.flatMap((verdict) => quotedParts(text, verdict)).flatMap(as("quote", _("Quoted by the judge"))),
  ];
}
