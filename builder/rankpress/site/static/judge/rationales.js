// The two tables of verdicts. pages/judge/rationales.py writes their first rows.

import { loadDocument, openBuild } from "../common/build.js";
import { queryValue } from "../common/dom.js";

export async function rows({ index, marks, faults, models, keys }) {
  const [build, { fresh, waiting }] = await Promise.all([openBuild(index), loadDocument(marks)]);
  const uncounted = new Set(waiting);

  function inBuild(model, verdict, mark) {
    const status = verdict.status === "counted" && uncounted.has(verdict.test) ? "not_counted" : verdict.status;
    const origin = [mark === "1" ? "fresh" : "cached", ...(verdict.imported ? ["imported"] : [])];
    return { ...verdict, model, status, origin };
  }

  async function rowsOf(model) {
    const verdicts = await build.rows(build.models.get(model).verdicts);
    const all = verdicts.map((verdict, at) => inBuild(model, verdict, fresh[model][at]));
    return all.filter((verdict) => Boolean(verdict.fault) === faults);
  }

  const all = (await Promise.all(models.map(rowsOf))).flat();
  all.sort((a, b) => Number(a.test > b.test) - Number(a.test < b.test));
  return all.map((verdict) => keys.map((key) => verdict[key] ?? null));
}

/** Choosing a model in one table chooses it in the other too. */
export default function mount(element) {
  const menus = [...element.querySelectorAll("select[name=model]")];

  function choose(model) {
    for (const menu of menus.filter((each) => each.value !== model)) {
      menu.value = model;
      if (menu.value === model) menu.dispatchEvent(new Event("input"));
    }
  }

  for (const menu of menus) menu.addEventListener("input", () => choose(menu.value));
  const named = queryValue("verdicts.model") ?? queryValue("faults.model");
  if (named) choose(named);
}
