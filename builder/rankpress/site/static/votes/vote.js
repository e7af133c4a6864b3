// Two answers side by side, with the votes on them: ?a=MODEL&b=MODEL&test=TEST.

import { answerBody } from "../answers/cards.js";
import { nameTab, testBlock } from "../answers/question.js";
import { badge, el, fill, notice, queryValue } from "../common/dom.js";
import { _, day, ngettext, percent } from "../common/words.js";
import { openVotes, remarkOn } from "./rows.js";

/** A vote is about the first repeat that did not fail. */
async function side(build, model, test) {
  const [results, runs] = await Promise.all([build.results(model, test.id), build.answers(model, test.id)]);
  const result = results.find((each) => !each.status) ?? results[0];
  const link = el("a", { href: `${build.modelUrl(model)}#votes` }, build.models.get(model).name);
  return el(
    "article",
    { class: "rp-card rp-answer" },
    el("header", {}, el("h3", {}, link), result?.status && badge("failed", result.status)),
    result
      ? answerBody(build, test, runs.get(result.repeat), result)
      : el("p", { class: "rp-muted" }, _("The board does not hold this answer.")),
  );
}

function item(votes, vote, models) {
  const [a, b] = models.map(votes.name);
  const [model, share] = vote.share > 0.5 ? [a, vote.share] : [b, 1 - vote.share];
  const winner =
    share < 1 ? _("{model} is better ({share})", { model, share: percent(share) }) : _("{model} is better", { model });
  const shownFirst = (at) =>
    vote.reasons[1] && el("b", {}, `${_("Reason with {model} shown first", { model: [a, b][at] })}: `);
  return el(
    "li",
    {},
    el(
      "p",
      { class: "rp-meta" },
      el("b", {}, vote.share == null ? _("Judge error") : vote.share === 0.5 ? _("Tie") : winner),
      el(
        "span",
        {},
        vote.judge
          ? _("The judge, {judge}", { judge: vote.judge })
          : ngettext("{count} vote", "{count} votes", vote.count),
      ),
      vote.date ? el("span", {}, day(vote.date)) : null,
      vote.judge && votes.untrusted ? badge("untrusted", _("Not counted")) : null,
    ),
    remarkOn(vote) && el("p", {}, remarkOn(vote)),
    vote.reasons.map((reason, at) => reason !== "" && el("p", { class: "rp-vote-reason" }, shownFirst(at), reason)),
  );
}

export default async function mount(element, args) {
  const [votes, id, models] = [await openVotes(args), queryValue("test") ?? "", ["a", "b"].map(queryValue)];
  const { build } = votes;
  const known = models.every((model) => build.models.has(model));
  const own = known ? (await votes.of(...models)).filter((vote) => vote.test === id) : [];
  if (!own.length) return fill(element, element.querySelector("h1"), notice(_("This build has no such vote.")));
  const [test, [a, b]] = [await build.test(id), models.map(votes.name)];
  const sides = test && !test.private && (await Promise.all(models.map((model) => side(build, model, test))));
  nameTab(`${a} : ${b}`);
  const versus = `${build.url("versus/", { a: models[0], b: models[1] })}#votes`;
  fill(
    element,
    el("h1", {}, _("{model} against {opponent}", { model: a, opponent: b })),
    id !== "" && el("h2", {}, test ? el("a", { href: build.testUrl(id) }, _("Test {test}", { test: id })) : id),
    test
      ? testBlock(build, test, models)
      : el("p", { class: "rp-note" }, _("The board holds neither the prompt nor the answers.")),
    sides && el("div", { class: "rp-pair" }, sides),
    el("h2", {}, _("Votes")),
    el(
      "ul",
      { class: "rp-votes" },
      own.map((vote) => item(votes, vote, models)),
    ),
    el("a", { class: "rp-button", href: versus }, _("All votes between these two")),
  );
}
