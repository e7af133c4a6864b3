// A test and an answer to it, as the pages of a test and of an answer show them.

import { gradeOf, stepsOf } from "./build.js";
import { badge, el, field, fill, listField, notice } from "./dom.js";
import { verdictList, verdictsOn } from "./verdicts.js";
import { _, asWritten, day, measure, number, score, term } from "./words.js";

const MOST_CHARS = 50_000; // a browser stalls on laying out megabytes
const PROMPT_CHARS = 160;

/** The start of a prompt, as `prompt_of` in pages/coverage.py. */
export function promptOf(test) {
  if (test.private) return _("(private)");
  const chars = Array.from((test.prompt ?? test.description ?? "").slice(0, 2 * PROMPT_CHARS + 2));
  return chars.length > PROMPT_CHARS ? `${chars.slice(0, PROMPT_CHARS - 1).join("")}…` : chars.join("");
}

export function showMissing(element, build, text) {
  const coverage = el("a", { href: build.url("coverage/") }, _("See all tests of this build."));
  fill(element, element.querySelector("h1"), notice(text, " ", coverage));
}

export const judgeNotice = (build, text) => notice(text, " ", el("a", { href: build.url("judge/calibration/") }, _("See the evidence")));

export function nameTab(name) {
  document.title = `${name} · ${document.title}`;
}

function textBlock(text) {
  const block = el("pre", { class: "rp-text", tabindex: 0 }, text.slice(0, MOST_CHARS));
  if (text.length <= MOST_CHARS) return block;
  const more = el("button", { type: "button", class: "rp-button" }, _("Show all {count} characters", { count: number(text.length) }));
  more.addEventListener("click", () => {
    block.textContent = text;
    more.remove();
  });
  return [block, more];
}

const codes = (texts) => texts.map((text) => el("code", {}, text));
const fact = (name, value) => value != null && el("span", {}, `${name} `, el("b", {}, value));

/** What was asked and expected. `models` are those whose answers the page shows. */
export async function testBlock(build, test, models) {
  const covered = (await build.coverage(test.id)).get(test.id);
  const rule = test.rule && _("{rule}, version {number}", { rule: test.rule, number: build.rules.get(test.rule).version });
  const outdated = (build.outdated.get(test.id) ?? []).filter((model) => models.includes(model));
  const names = outdated.map((model) => build.models.get(model).name).join(", ");
  const lists = [[_("Hints"), test.hints], [_("Must"), test.must], [_("Must not"), test.must_not]];
  return [
    el(
      "p",
      { class: "rp-meta" },
      badge(covered.state, term("state", covered.state)),
      test.critical && badge("warn", _("Critical")),
      rule && el("span", {}, `${_("Rule")} `, el("a", { href: build.ruleUrl(test.rule) }, rule)),
      fact(_("Category"), test.category?.join(", ")),
      fact(_("Weight"), test.weight && asWritten(test.weight)),
      fact(_("Group"), test.group),
      fact(_("Mean score"), covered.mean == null ? null : score(covered.mean)),
    ),
    covered.state === "not_counted" && notice(_("Too few models have run this test, so its scores do not count yet.")),
    covered.state === "untrusted" && judgeNotice(build, _("This test does not count, because its rule needs a judge that is not trusted.")),
    covered.doubt && notice(el("strong", {}, `${term("doubt", covered.doubt)}. `), _("That often means a wrong reference, though the test may just be hard.")),
    names && notice(_("The prompt has changed since these models answered: {models}.", { models: names })),
    test.private
      ? el("p", { class: "rp-notice", role: "note" }, _("This test is private: its prompt, reference, answers and reasons are not published."))
      : el(
          "dl",
          { class: "rp-fields" },
          test.description && field(_("Description"), test.description),
          test.prompt && field(_("Prompt"), textBlock(test.prompt)),
          test.expected && field(_("Expected"), codes(test.expected)),
          test.values && field(_("Values"), codes(Object.entries(test.values).map((entry) => entry.join(": ")))),
          lists.map(([name, items]) => listField(name, items)),
        ),
  ].filter(Boolean);
}

function stepItem({ check, state, score: share, gate, quotesVerdict, reason }) {
  // Nothing is wrong with such a run: the step says why it has no score.
  if (check === "status" && state === "open") return el("li", { class: "rp-is-open" }, el("b", {}, _("No score")), el("div", {}, reason));
  const names = { status: _("Run"), extract: _("Extraction") };
  return el(
    "li",
    { class: `rp-is-${state}` },
    el("b", {}, names[check] ?? check),
    " ",
    badge(state, term("step", state)),
    state === "partial" && ` ${score(share)}`,
    gate && !(check in names) && el("span", { class: "rp-muted" }, ` ${_("gate")}`),
    // The verdicts follow in full.
    reason && !quotesVerdict && el("div", {}, reason),
  );
}

function runFacts(run, result) {
  const tokens = (count) => (count == null ? null : number(count));
  return el(
    "p",
    { class: "rp-meta" },
    result.status !== "ok" && fact(_("Status"), term("status", result.status)),
    result.followed_format != null && fact(_("Format"), result.followed_format ? _("followed") : _("not followed")),
    fact(_("Match"), result.match && term("match", result.match)),
    fact(_("Latency"), run.latency_s == null ? null : `${measure(run.latency_s)} s`),
    fact(_("Tokens in"), tokens(run.input_tokens)),
    fact(_("Tokens out"), tokens(run.output_tokens)),
    fact(_("Cost"), run.cost == null ? null : measure(run.cost)),
    fact(_("Date"), run.date && day(run.date)),
  );
}

/** A card for each repeat of a model on a test. */
export async function answerCards(build, id, test) {
  const model = build.models.get(id);
  const [results, runs] = await Promise.all([build.results(id, test.id), build.answers(id, test.id)]);
  const verdicts = results.some((result) => result.verdicts?.length > "[]".length) ? await verdictsOn(build, id, test.id) : [];
  const name = () => el("h3", {}, el("a", { href: build.modelUrl(id) }, model.name));
  if (!results.length) {
    return [el("article", { class: "rp-card rp-answer" }, el("header", {}, name(), badge("missing", term("outcome", "missing"))))];
  }
  return results.map((result) => {
    const [run, grade, steps] = [runs.get(result.repeat), gradeOf(result), stepsOf(result)];
    const anchor = results.length > 1 ? `#repeat-${result.repeat}` : "";
    const judged = steps.some((step) => step.check === "judge" && step.state !== "not_reached");
    const header = el(
      "header",
      {},
      name(),
      anchor && el("span", { class: "rp-muted" }, _("Repeat {number}", { number: result.repeat })),
      badge(grade, term("outcome", grade)),
      result.effective != null && el("b", {}, score(result.effective)),
      judged && build.index.uncheckedJudge && badge("warn", _("unchecked judge")),
      judged && model.selfJudged && badge("warn", _("judges itself")),
      el("a", { class: "rp-end", href: build.answerUrl(id, test.id) + anchor }, _("Link to this answer")),
    );
    const checks = el(
      "div",
      {},
      result.extracted != null && el("p", { class: "rp-extracted" }, el("span", { class: "rp-muted" }, `${_("Extracted")} `), el("code", {}, result.extracted)),
      el("ol", { class: "rp-steps", "aria-label": _("Checks") }, steps.map(stepItem)),
    );
    const output = run.output ? textBlock(run.output) : el("p", { class: "rp-muted" }, _("There is no text."));
    const rationales = verdictList(verdicts.filter((verdict) => verdict.repeat === result.repeat), textBlock);
    const body = !test.private && el("div", { class: "rp-pair" }, el("div", {}, output), checks);
    return el("article", { class: `rp-card rp-answer rp-is-${grade}`, "data-repeat": result.repeat }, header, body, rationales, runFacts(run, result));
  });
}
