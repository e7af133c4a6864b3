// What differs between any two builds. Pages for all pairs would grow with the square of their number, so
// this is the one place where the browser repeats Python: changelog/spans.py. test_comparing.py holds them equal.

import { meanScore } from "../common/build.js";
import { figureOf } from "../common/figure.js";
import { withRationales } from "../judge/verdicts.js";

export const TIE = 1e-12; // scores that differ by less are equal but for rounding

/** The figures of a comparison, as `Units` has them. `ofCauses` is null unless all steps have the same one. */
export function unitsBetween(from, to, steps) {
  const later = figureOf(steps.at(-1).figure);
  const isLike = (build) => build.figure.kind === later.kind;
  const [before, after] = [from, to].map((build) => (isLike(build) ? later : figureOf(build.figure)));
  return { before, after, ofCauses: steps.every(isLike) ? later : null };
}

function shownCauses({ ofCauses }, sums, change) {
  const parts = Object.entries(sums).filter(([, amount]) => ofCauses && Math.abs(amount) > TIE);
  const hidden = ["engine", "method", "mixed"];
  if (change == null) return Object.fromEntries(parts.filter(([cause]) => !hidden.includes(cause)));
  const amounts = ofCauses?.rounded(
    parts.map(([, amount]) => amount),
    change,
  );
  return Object.fromEntries(parts.map(([cause], at) => [cause, amounts[at]]));
}

/** Each model's change, with the sums of the steps' causes. In the second build's order, then those that left. */
export function movesBetween(from, to, steps, units) {
  const [before, after] = [from, to].map((build) => new Map(build.models.map((model) => [model.id, model])));
  const amounts = steps.map((step) => new Map(step.causes));
  const sign = Math.sign(to.number - from.number);
  return [...new Set([...after.keys(), ...before.keys()])].map((id) => {
    const throughout = amounts.every((step) => step.has(id));
    const sums = {};
    for (const [cause, amount] of throughout ? amounts.flatMap((step) => Object.entries(step.get(id))) : []) {
      sums[cause] = (sums[cause] ?? 0) + sign * amount;
    }
    const [old, now] = [before.get(id), after.get(id)];
    const isKnown = old?.score != null && now?.score != null;
    const change = isKnown && units.before === units.after ? now.score - old.score : null;
    const causes = shownCauses(units, isKnown ? sums : {}, change);
    return { name: (now ?? old).name, old, now, change, causes, unexplained: isKnown && !throughout };
  });
}

const reasons = (results) => [...new Set(results.map((result) => result.reason))].join(" ");

async function explainedByTest(build, model) {
  return Map.groupBy(await withRationales(build, model, await build.results(model)), (result) => result.test);
}

/** One model's flips between two open builds, as rows like `recorded`: the flips of the steps between them. */
export async function flipsBetween(from, to, model, recorded, replaced, left, order) {
  const [old, now] = await Promise.all([from, to].map((build) => explainedByTest(build, model)));
  const steps = Map.groupBy(recorded, (flip) => flip.test);
  return [...now].flatMap(([test, results]) => {
    const earlier = old.get(test) ?? [];
    const [before, after] = [meanScore(earlier), meanScore(results)];
    if (before == null || after == null || replaced.has(test) || Math.abs(after - before) <= TIE) return [];
    const causes = [
      ...(steps.get(test) ?? []).flatMap((flip) => flip.cause),
      ...(left.get(test) ?? []).map(([, cause]) => cause),
    ];
    return {
      model,
      test,
      before,
      old_reason: reasons(earlier),
      after,
      new_reason: reasons(results),
      cause: causes.length ? order.filter((cause) => causes.includes(cause)) : ["mixed"],
      direction: after > before ? "up" : "down",
      from: from.number,
      to: to.number,
    };
  });
}
