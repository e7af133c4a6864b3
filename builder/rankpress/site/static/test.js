// The page of a test: ?id=TEST, and with &model=MODEL only those models.

import { answerCards, nameTab, showMissing, testBlock } from "./answers.js";
import { openBuild } from "./build.js";
import { el, fill, queryValue, showFailure } from "./dom.js";
import { _, number } from "./words.js";

const AT_ONCE = 30; // each model costs two requests
const FEW = 3;

/** A model's results in short. It leads to the cards that they are taken from. */
function chip(cards) {
  const results = cards.map((card) => [" ", card.querySelector("header .rp-badge").cloneNode(true)]);
  const button = el("button", { type: "button" }, cards[0].querySelector("h3").textContent, results);
  button.addEventListener("click", () => {
    cards[0].scrollIntoView({ block: "center" });
    cards[0].querySelector("a").focus();
  });
  return button;
}

export default async function mount(element, { index }) {
  const [build, id] = [await openBuild(index), queryValue("id") ?? ""];
  const test = (await build.tests(id)).get(id);
  if (!test) return showMissing(element, build, _("This build has no such test."));
  const chosen = new URLSearchParams(location.search).getAll("model").filter((model) => build.models.has(model));
  const waiting = chosen.length ? chosen : [...build.models.keys()];
  const cards = el("div");
  const glance = el("div", { class: "rp-chips" });
  const more = el("button", { type: "button", class: "rp-button", hidden: "" });

  async function showMore() {
    more.hidden = true;
    const next = await Promise.all(waiting.splice(0, AT_ONCE).map((model) => answerCards(build, model, test)));
    cards.append(...next.flat());
    glance.append(...next.map(chip));
    more.textContent = _("Show more models ({count} left)", { count: number(waiting.length) });
    more.hidden = !waiting.length;
  }

  more.addEventListener("click", () => showMore().catch((error) => showFailure(element, error)));
  nameTab(id);
  fill(
    element,
    el("h1", {}, _("Test {test}", { test: id })),
    await testBlock(build, test, waiting),
    el("h2", {}, _("Answers")),
    waiting.length > FEW && glance,
    cards,
    more,
    chosen.length > 0 && el("a", { class: "rp-button", href: build.testUrl(id) }, _("Every model's answer to this test")),
  );
  await showMore();
}
