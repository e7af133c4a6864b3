// The page of an answer: ?model=MODEL&test=TEST, and #repeat-N for one of several.

import { answerCards, nameTab, showMissing, testBlock } from "./answers.js";
import { openBuild } from "./build.js";
import { el, fill, queryValue } from "./dom.js";
import { _ } from "./words.js";

export default async function mount(element, { index }) {
  const [build, id] = [await openBuild(index), queryValue("test") ?? ""];
  const [model, test] = [build.models.get(queryValue("model")), (await build.tests(id)).get(id)];
  if (!test) return showMissing(element, build, _("This build has no such test."));
  if (!model) return showMissing(element, build, _("This build has no such model."));
  const [block, cards] = await Promise.all([testBlock(build, test, [model.id]), answerCards(build, model.id, test)]);
  for (const card of cards) card.id = `repeat-${card.dataset.repeat ?? 1}`;
  const title = _("{model} on test {test}", { model: model.name, test: id });
  nameTab(title);
  const others = el("a", { class: "rp-button", href: build.testUrl(id) }, _("Every model's answer to this test"));
  fill(element, el("h1", {}, title), block, el("h2", {}, _("Answer")), cards, others);
  cards.find((card) => `#${card.id}` === (location.hash || `#repeat-${queryValue("repeat")}`))?.scrollIntoView({ block: "center" });
}
