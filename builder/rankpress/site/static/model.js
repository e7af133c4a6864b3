// All rows of the table on a model's page. pages/models.py writes the first of them.

import { promptOf } from "./answers.js";
import { gradeOf, openBuild, reasonOf } from "./build.js";

export async function rows({ index, model }) {
  const build = await openBuild(index);
  const [tests, coverage, results] = await Promise.all([build.tests(), build.coverage(), build.results(model)]);
  return results.map((result) => {
    const test = tests.get(result.test);
    return [
      test.id,
      result.repeat,
      gradeOf(result),
      result.effective,
      coverage.get(test.id).state === "not_counted" ? "not_counted" : null,
      test.category ?? [],
      promptOf(test),
      test.expected?.join(" | ") ?? "",
      result.extracted,
      reasonOf(result),
    ];
  });
}
