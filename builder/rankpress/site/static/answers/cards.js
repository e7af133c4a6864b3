// An answer as a card: its text or conversation, each check with its reason, and what its score rests on.

import { badge, el } from "../common/dom.js";
import { _, asWritten, day, measure, number, score, term } from "../common/words.js";
import { verdictList, verdictsOn } from "../judge/verdicts.js";
import { conversation } from "./conversation.js";
import { marksOf } from "./marks.js";
import { Pictures } from "./pictures.js";
import { fact, plainNotice } from "./question.js";
import { folded, formattedBlock, textBlock, valueText, withFormulas } from "./texts.js";

export const resultBadge = (result) => badge(result, term("outcome", result));

function stepItem({ check, state, score: share, gate, kind, reason }) {
  // Nothing is wrong with such a run: the step says why it has no score.
  if (check === "status" && (state === "open" || state === "not_reached")) {
    return el("li", { class: "rp-is-open" }, el("b", {}, _("No score")), el("div", {}, reason));
  }
  const name = { status: _("Run"), extract: _("Extraction") }[check];
  return el(
    "li",
    { class: `rp-is-${state}` },
    el("b", {}, name ?? check),
    " ",
    badge(state, term("step", state)),
    share > 0 && share < 1 && ` ${score(share)}`,
    gate && !name && el("span", { class: "rp-muted" }, ` ${_("required")}`),
    kind && el("span", { class: "rp-muted" }, ` ${kind}`),
    reason && withFormulas(el("div", {}, reason)),
  );
}

function basis(build, test) {
  if (test.basis !== "recorded") return fact(_("Scored by"), test.basis && term("basis", test.basis));
  const source = build.sources.get(test.rule);
  const text = source
    ? _("Recorded by {source}. It cannot be scored again.", { source })
    : _("Recorded elsewhere. It cannot be scored again.");
  return el("b", {}, text);
}

function runFacts(build, test, run, result) {
  const shown = (value, format) => (value == null ? null : format(value));
  return el(
    "p",
    { class: "rp-meta" },
    basis(build, test),
    test.basis !== "recorded" &&
      !build.measures.has("measures.score") &&
      fact(_("The run's own score"), shown(run.score, asWritten)),
    build.key !== "score" && fact(build.score.label, shown(result.score, build.score.value)),
    [...build.measures].map(([key, figure]) => fact(figure.title, shown(result[key], figure.amount))),
    fact("n", shown(result.n, number)),
    fact(_("Standard error"), shown(result.standard_error, asWritten)),
    fact(_("Status"), result.status),
    result.followed_format != null && fact(_("Format"), result.followed_format ? _("followed") : _("not followed")),
    test.basis !== "recorded" && fact(_("Match"), result.match && term("match", result.match)),
    !build.measures.has("measures.latency_s") &&
      fact(_("Latency"), run.latency_s == null ? null : `${measure(run.latency_s)} s`),
    fact(_("Tokens in"), shown(run.input_tokens, number)),
    fact(_("Tokens out"), shown(run.output_tokens, number)),
    !build.measures.has("measures.cost") && fact(_("Cost"), shown(run.cost, measure)),
    fact(_("Date"), shown(run.date, day)),
  );
}

function answerText(build, test, run, result, verdicts) {
  const { before = "", output = "", after = "", turns } = run;
  const absent = test.basis === "recorded" && !before ? _("Only the score was recorded.") : _("There is no text.");
  const marks = marksOf({ ...run, output }, result, verdicts, build.index.hasPlaces);
  const text = [
    before.trim() !== "" && folded(_("Reasoning, not scored"), before, () => formattedBlock(before)),
    output ? formattedBlock(output, marks) : !turns && el("p", { class: "rp-muted" }, absent),
    after.trim() !== "" && folded(_("After the answer, not scored"), after),
  ];
  if (!turns) return text;
  const pictures = new Pictures(run.images, build.base);
  return [
    conversation(turns, pictures, text, run.cut ? {} : result),
    pictures.rest(),
    !turns.some((turn) => turn.scored) && text,
  ];
}

/** The answer alone, or why it is not shown. */
export function answerBody(build, test, run, result, verdicts = []) {
  if (result.hidden === "withheld")
    return plainNotice(el("strong", {}, _("This answer is withheld.")), ` ${result.why}`);
  return result.hidden ? null : answerText(build, test, run, result, verdicts);
}

function body(build, test, run, result, verdicts) {
  const answer = answerBody(build, test, run, result, verdicts);
  if (result.hidden || !result.steps.length) return answer;
  const extracted =
    result.extracted != null &&
    el(
      "p",
      { class: "rp-extracted" },
      el("span", { class: "rp-muted" }, `${_("Extracted")} `),
      valueText(result.extracted),
    );
  const steps = el("ol", { class: "rp-steps", "aria-label": _("Checks") }, result.steps.map(stepItem));
  const text = el("div", {}, answer);
  const said = verdictList(verdicts, textBlock);
  for (const reason of said?.querySelectorAll(".rp-lines, q") ?? []) withFormulas(reason);
  return [el("div", { class: "rp-pair" }, text, el("div", {}, extracted, steps)), said];
}

/** A model's results on a test, and a card for each. `test` comes from `build.test`. */
export async function answerCards(build, id, test) {
  const model = build.models.get(id);
  const [results, runs] = await Promise.all([build.results(id, test.id), build.answers(id, test.id)]);
  const verdicts = results.some((result) => result.judged) ? await verdictsOn(build, id, test.id) : [];
  const name = () => el("h3", {}, el("a", { href: build.modelUrl(id) }, model.name));
  const card = (result) => {
    const repeat = results.length > 1 || result.repeat !== 1 ? result.repeat : null;
    const header = el(
      "header",
      {},
      name(),
      repeat != null && el("span", { class: "rp-muted" }, _("Repeat {number}", { number: repeat })),
      resultBadge(result.result),
      result[build.key] != null && el("b", {}, build.figure.amount(result[build.key])),
      result.judged && build.index.uncheckedJudge && badge("warn", _("unchecked judge")),
      result.judged && model.selfJudged && badge("warn", _("judges itself")),
      el("a", { class: "rp-end", href: build.answerUrl(id, test.id, repeat) }, _("Link to this answer")),
    );
    const [run, own] = [runs.get(result.repeat), verdicts.filter((verdict) => verdict.repeat === result.repeat)];
    const parts = [header, body(build, test, run, result, own), runFacts(build, test, run, result)];
    return el("article", { class: `rp-card rp-answer rp-is-${result.result}` }, parts);
  };
  const missing = () => el("article", { class: "rp-card rp-answer" }, el("header", {}, name(), resultBadge("missing")));
  return { model, results, verdicts, cards: results.length ? results.map(card) : [missing()] };
}
