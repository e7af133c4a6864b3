// The page of a test: ?id=TEST, and with &model=MODEL only those models.

import { openBuild } from "../common/build.js";
import { badge, el, fill, queryValue, showFailure } from "../common/dom.js";
import { _, number } from "../common/words.js";
import { answerCards, resultBadge } from "./cards.js";
import { nameTab, showMissing, testBlock } from "./question.js";
import { revealMarks } from "./texts.js";

const AT_ONCE = 30; // each model costs two requests
const FEW = 3;

/** A model's results in short. It leads to their cards. */
function chip(build, { model, results, cards }) {
  const badges = (results.length ? results : [{ result: "missing" }]).map(({ result, [build.key]: value }) => [
    " ",
    value == null || ["right", "wrong", "failed"].includes(result)
      ? resultBadge(result)
      : badge(result, build.figure.value(value)),
  ]);
  const button = el("button", { type: "button" }, model.name, badges);
  button.addEventListener("click", () => {
    cards[0].scrollIntoView({ block: "start" });
    cards[0].querySelector("a").focus();
  });
  return button;
}

export default async function mount(element, { index }) {
  const [build, id] = [await openBuild(index), queryValue("id") ?? ""];
  const test = await build.test(id);
  if (!test) return showMissing(element, build, _("This build has no such test."));
  const chosen = new URLSearchParams(location.search).getAll("model").filter((model) => build.models.has(model));
  const waiting = chosen.length ? [...chosen] : [...build.models.keys()];
  const cards = el("div");
  const glance = el("div", { class: "rp-chips" });
  const more = el("button", { type: "button", class: "rp-button", hidden: "" });

  async function showMore() {
    more.hidden = true;
    try {
      const next = await Promise.all(waiting.slice(0, AT_ONCE).map((model) => answerCards(build, model, test)));
      waiting.splice(0, AT_ONCE);
      const added = el("div", {}, ...next.map((each) => each.cards));
      cards.append(added);
      glance.append(...next.map((each) => chip(build, each)));
      await revealMarks(added);
    } finally {
      more.textContent = _("Show more models ({count} left)", { count: number(waiting.length) });
      more.hidden = !waiting.length;
    }
  }

  more.addEventListener("click", () => showMore().catch((error) => showFailure(element, error)));
  nameTab(id);
  const everyone = el("a", { class: "rp-button", href: build.testUrl(id) }, _("Every model's answer to this test"));
  fill(
    element,
    el("h1", {}, _("Test {test}", { test: id })),
    testBlock(build, test, waiting),
    el("h2", {}, _("Answers")),
    waiting.length > FEW && glance,
    cards,
    more,
    chosen.length > 0 && everyone,
  );
  await showMore();
}
