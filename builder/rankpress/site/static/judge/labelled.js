// On the calibration page: one labelled answer in full, with what the judge or the rule made of it.

import { loadDocument, openBuild } from "../common/build.js";
import { badge, el, field, fill, listField, queryValue } from "../common/dom.js";
import { _ } from "../common/words.js";
import { verdictList } from "./verdicts.js";

const textBlock = (text) => el("pre", { class: "rp-whole" }, text);

/** Links to the runs that hold this answer. A planted answer has none. */
async function sources(build, { test, output }) {
  const ofModel = async ({ id, name }) => {
    const run = [...(await build.answers(id, test)).values()].find((each) => each.output?.trim() === output);
    return run ? [el("a", { href: build.answerUrl(id, test, run.repeat) }, name)] : [];
  };
  return output ? (await Promise.all([...build.models.values()].map(ofModel))).flat() : [];
}

export default async function mount(element, { index, cases }) {
  const id = queryValue("answer");
  if (!id) return;
  const [build, all] = await Promise.all([openBuild(index), loadDocument(cases)]);
  const graded = all.filter((each) => each.id === id);
  if (!graded.length) return;
  const [shown] = graded;
  const label = shown.correct ? badge("good", _("Labelled right")) : badge("bad", _("Labelled wrong"));
  fill(
    element,
    el("h2", {}, _("A labelled answer to {test}", { test: shown.test })),
    el(
      "dl",
      { class: "rp-fields" },
      field(_("Test"), el("a", { href: build.testUrl(shown.test) }, shown.test)),
      field(_("Prompt"), textBlock(shown.prompt)),
      listField(_("Expected"), shown.expected),
      field(_("Answer"), textBlock(shown.answer)),
      listField(_("Given by"), await sources(build, shown)),
      field(_("Label"), [label, " ", shown.by]),
      graded.filter((each) => !each.verdict).map((each) => field(each.grader, each.reason)),
    ),
    verdictList(
      graded.flatMap((each) => each.verdict ?? []),
      textBlock,
    ),
  );
  element.hidden = false;
  element.scrollIntoView();
}
