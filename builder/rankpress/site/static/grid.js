// All rows of the scores by model and test. pages/grid.py writes the first of them, by the same rules.

import { loadDocument, meanScore, openBuild, stepsOf } from "./build.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const isHybrid = (weights) => Object.keys(weights ?? {}).length > 1;

function partsOf(test, weights) {
  if (!test.rule) return [];
  if (!isHybrid(weights)) return [weights ? "judge" : "checks"];
  return test.private ? ["both"] : ["checks", "judge"];
}

function weighted(steps, weights) {
  if (steps.some((step) => step.state === "open")) return null;
  if (steps.some((step) => step.gate && step.score !== 1)) return 0;
  const left = structuredClone(weights);
  const scored = steps.map((step) => ({ ...step, weight: left[step.check].shift() })).filter((step) => !step.gate);
  return scored.length ? sum(scored.map((step) => step.score * step.weight)) / sum(scored.map((step) => step.weight)) : 1;
}

function scoreOf(result, part, weights) {
  const hybrid = isHybrid(weights);
  if (result.steps == null || (!hybrid && result.effective != null)) return result.effective;
  const steps = stepsOf(result);
  if (!steps.some((step) => step.check === "judge" && step.state !== "not_reached")) return hybrid && part === "judge" ? null : 0;
  return weighted(steps.filter(({ check }) => check in weights && (check === "judge") === (part === "judge")), weights);
}

export async function rows({ index, weights }) {
  const build = await openBuild(index);
  const [judged, tests, coverage, ...models] = await Promise.all([
    loadDocument(weights).then((entries) => new Map(entries)),
    build.tests(),
    build.coverage(),
    ...[...build.models.keys()].map((model) => build.byTest(model)),
  ]);
  return [...tests.values()].flatMap((test) => {
    const own = judged.get(test.rule);
    return partsOf(test, own).map((part) => {
      const scores = models.map((results) => meanScore(results.get(test.id) ?? [], (result) => scoreOf(result, part, own)));
      return [test.id, test.category ?? [], part, coverage.get(test.id).state, ...scores];
    });
  });
}
