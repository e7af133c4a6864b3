// The judge's verdicts in full, as verdict_rows.py publishes them.

import { badge, el, field, listField } from "../common/dom.js";
import { _, day, score, term } from "../common/words.js";

const EMPTY = { reason: "", quote: "", found: [], missing: [], raw: "" };

/** A model's verdicts on one test or, without `test`, on all. */
export async function verdictsOn(build, model, test) {
  const rows = await build.rows(build.models.get(model).verdicts, test);
  return rows.map((row) => ({ ...EMPTY, ...row }));
}

/** A model's results, with the judge's words added to their reasons. See `with_rationales` in verdict_rows.py. */
export async function withRationales(build, model, results) {
  if (!results.some((result) => result.rationale)) return results;
  const usable = (await verdictsOn(build, model)).filter((verdict) => !verdict.fault);
  const answer = ({ test, repeat }) => `${repeat} ${test}`;
  const said = Map.groupBy(usable, answer);
  return results.map((row) =>
    row.rationale ? { ...row, reason: `${row.reason} ${said.get(answer(row))[0].reason}` } : row,
  );
}

/** The verdicts on one answer. `textBlock` shows a text of any length. */
export function verdictList(verdicts, textBlock) {
  if (!verdicts.length) return null;
  const split = verdicts.some((verdict) => verdict.split) && badge("split", _("Verdicts differ"));
  const items = verdicts.map((verdict) => el("li", {}, heading(verdict), details({ ...EMPTY, ...verdict }, textBlock)));
  const title = el("p", {}, el("b", {}, verdicts.length > 1 ? _("Verdicts") : _("Verdict")), " ", split);
  return el("div", { class: "rp-verdicts" }, title, el("ol", {}, items));
}

function heading({ turn, fault, label, score: share, status = "counted", judge, date, imported }) {
  const origin = imported ? _("{judge}, imported on {date}", { judge, date: day(date) }) : `${judge}, ${day(date)}`;
  return el(
    "p",
    { class: "rp-meta" },
    turn && el("b", {}, turn),
    fault && badge(fault, term("outcome", fault)),
    label && badge(label, term("label", label)),
    share != null && el("b", {}, score(share)),
    status !== "counted" && badge(status, term("verdict", status)),
    el("span", {}, origin),
  );
}

function details({ reason, quote, found, missing, raw }, textBlock) {
  const fields = [
    quote !== "" && field(_("Quote"), el("q", {}, quote)),
    listField(_("Found"), found),
    listField(_("Missing"), missing),
    raw !== "" && field(_("Raw reply"), textBlock(raw)),
  ];
  return [
    reason && el("p", { class: "rp-lines" }, reason),
    fields.some(Boolean) && el("dl", { class: "rp-fields" }, fields),
  ];
}
