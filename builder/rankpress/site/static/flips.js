// The answers whose score differs between two builds, as rows for the columns of flips_table.py.

import { loadLines, meanScore, openBuild, reasonOf, TIE } from "./build.js";
import { _ } from "./words.js";

/** {model, test, before, after, causes} as a build recorded them. */
export const recordedFlips = async (urls) => (await Promise.all(urls.map(loadLines))).flat();

const causesOf = (flip) => flip.causes.split(",").filter(Boolean);

/** The steps of a private test are null. */
const reasons = (results) => (results[0].steps == null ? _("(private)") : [...new Set(results.map(reasonOf))].join(" "));

/** Compares the two ends for these models. `why(model, test)` gives an answer's causes. */
export async function flipRows(from, to, models, why) {
  const ofModel = async (model) => {
    const [old, now] = await Promise.all([from.byTest(model), to.byTest(model)]);
    return [...now].flatMap(([test, results]) => {
      const earlier = old.get(test) ?? [];
      const [before, after] = [meanScore(earlier), meanScore(results)];
      if (before == null || after == null || Math.abs(after - before) <= TIE) return [];
      const direction = after > before ? "up" : "down";
      return [[model, test, before, reasons(earlier), after, reasons(results), why(model, test), direction, from.number, to.number]];
    });
  };
  return (await Promise.all(models.map(ofModel))).flat();
}

/** By model, then by test: the causes of these flips. */
export function causesByAnswer(flips) {
  const found = new Map();
  for (const flip of flips) {
    if (!found.has(flip.model)) found.set(flip.model, new Map());
    const tests = found.get(flip.model);
    tests.set(flip.test, [...new Set([...(tests.get(flip.test) ?? []), ...causesOf(flip)])]);
  }
  return found;
}

/** A changelog's table. */
export async function rows(args) {
  const [from, to, flips] = await Promise.all([openBuild(args.from), openBuild(args.to), recordedFlips(args.flips)]);
  const causes = causesByAnswer(flips);
  return flipRows(from, to, [...causes.keys()], (model, test) => causes.get(model).get(test) ?? []);
}
