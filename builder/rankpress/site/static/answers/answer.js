// The page of an answer: ?model=MODEL&test=TEST, and &repeat=N for one of several.

import { meanScore, openBuild } from "../common/build.js";
import { el, fill, queryValue, showFailure } from "../common/dom.js";
import { _ } from "../common/words.js";
import { answerCards, resultBadge } from "./cards.js";
import { nameTab, showMissing, testBlock } from "./question.js";
import { revealMarks, withFormulas } from "./texts.js";

/** The result of the answers that are shown. It comes first, and stays in view while the page scrolls. */
function lead(build, shown, verdicts, next) {
  const [only, mean] = [shown.length > 1 ? null : (shown[0] ?? { result: "missing" }), meanScore(shown, build.key)];
  const said = only?.rationale && verdicts.find((verdict) => verdict.repeat === only.repeat && !verdict.fault);
  return el(
    "p",
    { class: `rp-result rp-is-${only?.result ?? "plain"}` },
    only ? resultBadge(only.result) : el("span", {}, _("Mean of {count} repeats", { count: shown.length })),
    mean != null && el("b", {}, build.figure.amount(mean)),
    only?.reason &&
      !only.hidden &&
      withFormulas(el("span", { class: "rp-why" }, only.reason, said && ` ${said.reason}`)),
    next,
  );
}

function repeatLinks(build, model, results, chosen) {
  const link = (result) =>
    el(
      "a",
      { href: build.answerUrl(model, result.test, result.repeat), "aria-current": result === chosen && "true" },
      `${_("Repeat {number}", { number: result.repeat })} `,
      resultBadge(result.result),
    );
  return results.length > 1 && el("nav", { class: "rp-chips", "aria-label": _("Repeats") }, results.map(link));
}

function nextWrongButton(element, build, model, test, repeat) {
  const button = el("button", { type: "button", class: "rp-button" }, _("Next wrong answer"));
  const go = async () => {
    const next = await (await import("../tables/joined.js")).nextWrong(build, model, test, repeat);
    if (next) return location.assign(next);
    button.replaceWith(el("span", { class: "rp-muted", role: "status" }, _("No wrong answer follows this one.")));
  };
  button.addEventListener("click", () => go().catch((error) => showFailure(element, error)));
  return button;
}

/** An erratum or a draft's notice must not be scrolled away unread, so there the reader gets a button. */
function scrollToMark(mark, controls) {
  const show = () => mark.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (!document.querySelector(".rp-notice:is(.rp-warn, .rp-bad):not(.rp-view *)")) return show();
  const button = el("button", { type: "button", class: "rp-button" }, _("Show in the answer"));
  button.addEventListener("click", show);
  controls.prepend(button);
}

export default async function mount(element, { index }) {
  const [build, id] = [await openBuild(index), queryValue("test") ?? ""];
  const [model, test] = [build.models.get(queryValue("model")), await build.test(id)];
  if (!test) return showMissing(element, build, _("This build has no such test."));
  if (!model) return showMissing(element, build, _("This build has no such model."));
  const { results, verdicts, cards } = await answerCards(build, model.id, test);
  const repeat = queryValue("repeat") ?? location.hash.replace("#repeat-", ""); // older links have the hash
  const chosen = results.find((result) => String(result.repeat) === repeat);
  const shown = chosen ? [cards[results.indexOf(chosen)]] : cards;
  const title = _("{model} on test {test}", { model: model.name, test: id });
  nameTab(title);
  const next = nextWrongButton(element, build, model.id, id, chosen?.repeat);
  const everyone = el("a", { class: "rp-button", href: build.testUrl(id) }, _("Every model's answer to this test"));
  const controls = el("p", { class: "rp-controls" }, everyone);
  fill(
    element,
    el("h1", {}, title),
    lead(build, chosen ? [chosen] : results, verdicts, !["measured", "reported"].includes(results[0]?.result) && next),
    repeatLinks(build, model.id, results, chosen),
    controls,
    testBlock(build, test, [model.id]),
    el("h2", {}, _("Answer")),
    shown,
  );
  await revealMarks(element);
  const mark = shown.length === 1 && shown[0].querySelector("mark[data-first]:not([hidden] *)");
  if (mark) scrollToMark(mark, controls);
}
