// Where in an answer's text its result points: the line of an error, the extracted part, the judge's quotes.

import { _ } from "../common/words.js";

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A recorded place counts code points from the start of the output, of which `before` is not in `text`. */
function recorded([start, end], text, before = "") {
  const [chars, skipped] = [[...text], [...before].length];
  const units = (count) => chars.slice(0, Math.max(0, count - skipped)).join("").length;
  return { start: units(start), end: units(end) };
}

/** Builds before scoring revision 3 recorded no places. There, only a text that occurs once has a certain one. */
function onlyPlace(part, text) {
  // A lone letter may be a word, and the option may have been read from its text.
  if (!part || part === text.trim() || (/^\p{L}$/u.test(part) && !text.includes(`(${part})`))) return null;
  const before = String.raw`(?<![\p{sc=Latin}\p{N}]|\d[.,](?=\d))`;
  const after = String.raw`(?![\p{sc=Latin}\p{N}]|(?<=\d)[.,]\d)`;
  const matches = [...text.matchAll(new RegExp(before + escaped(part) + after, "giu"))];
  return (
    matches.length === 1 && matches[0][0] === part && { start: matches[0].index, end: matches[0].index + part.length }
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

const as = (kind, title) => (part) => (part && part.start < part.end ? [{ ...part, kind, title }] : []);
const asQuote = (part) => as("quote", _("Quoted by the judge"))(part);

/** The judge's quotes in a turn of a conversation, or in one of its tool calls. */
export const quotesIn = (result, text, turn, call = null) =>
  (result.quoted ?? [])
    .filter((place) => place[2] === turn && place[3] === call)
    .flatMap((place) => asQuote(recorded(place, text)));

/** For the scored part of a run's output, the most telling first. */
export function marksOf({ output, before, turns }, result, verdicts, hasPlaces) {
  const faults = result.steps.filter((step) => step.line && step.state !== "passed");
  const read = hasPlaces ? result.read && recorded(result.read, output, before) : onlyPlace(result.extracted, output);
  const quotes = hasPlaces
    ? (result.quoted ?? []).filter((place) => place[2] === null).map((place) => recorded(place, output, before))
    : verdicts.map((verdict) => !(turns?.length > 2) && onlyPlace(verdict.quote, output));
  const isAll = read && read.end - read.start >= output.trim().length;
  return [
    ...faults.map((step) => linePart(output, step.line)).flatMap(as("error", _("The line of the error"))),
    ...as("extracted", _("Extracted"))(!isAll && read),
    ...quotes.flatMap(asQuote),
  ];
}
