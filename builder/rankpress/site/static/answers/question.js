// What a test asks and expects, as the pages of a test and of an answer show it.

import { badge, el, field, fill, listField, notice } from "../common/dom.js";
import { _, asWritten, term } from "../common/words.js";
import { conversation } from "./conversation.js";
import { Pictures } from "./pictures.js";
import { formattedBlock, valueText } from "./texts.js";

export function showMissing(element, build, text) {
  const coverage = el("a", { href: build.url("coverage/") }, _("See all tests of this build."));
  fill(element, element.querySelector("h1"), notice(text, " ", coverage));
}

const judgeNotice = (build, text, page = "judge/calibration/") =>
  notice(text, " ", el("a", { href: build.url(page) }, _("See the evidence")));

export function nameTab(name) {
  document.title = `${name} · ${document.title}`;
}

export const fact = (name, value) => value != null && el("span", {}, `${name} `, el("b", {}, value));

export const plainNotice = (...children) => el("p", { class: "rp-notice", role: "note" }, children);

function facts(build, test) {
  const rule = test.rule && _("{rule}, version {number}", { rule: test.rule, number: test.version });
  const link = rule && el("a", { href: `${build.url("rules/")}#rule-${test._anchor}` }, rule);
  return el(
    "p",
    { class: "rp-meta" },
    test.state !== "scored" && badge(test.state, term("state", test.state)),
    test.critical && badge("warn", _("Critical")),
    link && el("span", {}, `${_("Rule")} `, link),
    fact(_("Category"), test.category?.join(", ")),
    fact(_("Weight"), test.weight && asWritten(test.weight)),
    fact(_("Group"), test.group),
    fact(_("Mean of all models"), test.mean == null ? null : build.score.amount(test.mean)),
  );
}

function warnings(build, test, models) {
  const outdated = (build.outdated.get(test.id) ?? []).filter((model) => models.includes(model));
  const names = outdated.map((model) => build.models.get(model).name).join(", ");
  const doubt = test.doubt && el("strong", {}, `${term("doubt", test.doubt)}. `);
  return [
    test.state === "not_counted" && notice(_("Too few models have run this test, so its scores do not count yet.")),
    test.state === "untrusted" &&
      judgeNotice(build, _("This test does not count, because its rule needs a judge that is not trusted.")),
    doubt && notice(doubt, _("That often means a wrong reference, though the test may just be hard.")),
    names !== "" && notice(_("The prompt has changed since these models answered: {models}.", { models: names })),
  ];
}

function fields(build, { details, ...test }) {
  const pictures = new Pictures(details.images, build.base);
  const code = (text) => el("code", {}, text);
  const references = test.expected && (test.references ?? [test.expected]);
  const reference = (text) => el("span", { class: "rp-value" }, valueText(text));
  const prompt = details.turns
    ? conversation(details.turns, pictures)
    : test.asked && formattedBlock(test.prompt, [], pictures.placesIn(test.prompt));
  const unplaced = pictures.rest();
  const values = Object.entries(test.values ?? {}).map((entry) => code(entry.join(": ")));
  return el(
    "dl",
    { class: "rp-fields" },
    test.description && field(_("Description"), test.description),
    prompt && field(_("Prompt"), prompt),
    unplaced && field(_("Pictures"), unplaced),
    details.images && test.basis === "judge" && field(_("Judge"), _("The judge does not see the pictures.")),
    references && field(test.expected_all ? _("Expected, all in any order") : _("Expected"), references.map(reference)),
    values.length > 0 && field(_("Values"), values),
    listField(_("Hints"), test.hints),
    listField(_("Must"), test.must),
    listField(_("Must not"), test.must_not),
  );
}

/** `test` comes from `build.test`. `models` are those whose answers the page shows. */
export const testBlock = (build, test, models) => [
  facts(build, test),
  warnings(build, test, models),
  test.private
    ? plainNotice(_("This test is private: its prompt, reference, answers and reasons are not published."))
    : fields(build, test),
];
