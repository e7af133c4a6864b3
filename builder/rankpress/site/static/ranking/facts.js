// Facts about models as columns of a ranking, and as filters. fact_columns.py writes them.

import { loadDocument } from "../common/build.js";
import { el, queryValue, setQuery } from "../common/dom.js";
import { _, collator } from "../common/words.js";
import { keyOf } from "../tables/sorting.js";

const SIZES = { K: 1e3, M: 1e6, B: 1e9, T: 1e12 };

/** A number in an address, which may be a size such as 1.5B. */
function numberIn(text) {
  const [, digits, unit] = /^(.*?)([KMBT]?)$/i.exec(text.trim().replace(",", "."));
  return unit ? Math.round(Number(digits) * SIZES[unit.toUpperCase()]) : Number(digits);
}

const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));

/** Adds the panel and the columns. Gives {keeps(model)}, and calls `changed` when a filter changes. */
export async function mountFacts(element, rows, url, changed) {
  const columns = await loadDocument(url);
  const shown = new Set(new URLSearchParams(location.search).getAll("show"));
  const headings = element.querySelector("thead tr");
  const before = (headings.querySelector("[data-key=score]") ?? headings.querySelector("[data-key=model]")).cellIndex;
  const facts = columns.map((column) => ({ ...column, of: new Map(column.cells.map((cell) => [cell.model, cell])) }));
  const filters = facts.map((fact) => filterBy(fact, changed));

  const cells = new Map();
  for (const fact of facts.toReversed()) {
    const heading = el("th", { scope: "col", class: "rp-fact", "data-key": `fact.${fact.key}` }, fact.title);
    headings.cells[before].after(heading);
    cells.set(fact, [heading]);
    for (const row of rows) {
      const cell = cellOf(fact.of.get(row.dataset.model));
      row.cells[before].after(cell);
      cells.get(fact).push(cell);
    }
  }

  const fields = facts.map((fact, at) => {
    const box = el("input", { type: "checkbox", name: "show", value: fact.key });
    const show = () => {
      for (const cell of cells.get(fact)) cell.hidden = !box.checked;
    };
    box.checked = shown.has(fact.key) || keyOf(queryValue("sort") ?? "") === `fact.${fact.key}`;
    box.addEventListener("change", () => {
      show();
      keepShown(element);
      changed();
    });
    show();
    return el("div", {}, el("label", {}, box, fact.title), el("div", {}, filters[at].selects));
  });
  const panel = el(
    "div",
    { class: "rp-panel", "data-panel": "facts", role: "group", "aria-label": _("Filters and columns") },
    el("p", { class: "rp-muted" }, _("Tick a fact to show it as a column, which you can sort by.")),
    el("div", { class: "rp-filters" }, fields),
  );
  panel.hidden = !filters.some((filter) => filter.selects.some((select) => select.value));
  element.querySelector(".rp-controls").after(panel);
  return { keeps: (model) => filters.every((filter) => filter.keeps(model)) };
}

function cellOf(cell) {
  const value = typeof cell?.value === "string" ? { "data-text": cell.value } : { "data-value": cell?.value ?? "" };
  return el("td", { class: "rp-fact", ...value }, cell?.text ?? "–");
}

function keepShown(element) {
  const url = new URL(location);
  url.searchParams.delete("show");
  for (const box of element.querySelectorAll("[name=show]:checked")) url.searchParams.append("show", box.value);
  history.replaceState(history.state, "", url);
}

/** A choice of one value, or for numbers and dates a range. A model without the fact fails every filter on it. */
function filterBy(fact, changed) {
  const texts = new Map([...fact.steps, ...fact.cells.map((cell) => [cell.value, cell.text])]);
  const ends =
    fact.kind === "range"
      ? [
          { suffix: ".from", sign: "≥ ", any: _("From"), holds: (order) => order >= 0 },
          { suffix: ".to", sign: "≤ ", any: _("Up to"), holds: (order) => order <= 0 },
        ]
      : [{ suffix: "", sign: "", any: _("All"), holds: (order) => order === 0 }];
  const numeric = typeof fact.cells[0].value === "number";
  const typed = (text) => (numeric ? numberIn(text) : text);
  const selects = ends.map(({ suffix, sign, any }) => {
    const name = `fact.${fact.key}${suffix}`;
    const chosen = queryValue(name) ?? "";
    // A link may name a value that no model here has, and must not show all of them then.
    const options = new Map(chosen ? [[typed(chosen), chosen], ...texts] : texts);
    const select = el(
      "select",
      { name, "aria-label": `${fact.title}: ${any}` },
      el("option", { value: "" }, any),
      [...options.keys()].sort(compare).map((value) => el("option", { value }, sign + options.get(value))),
    );
    select.value = chosen && String(typed(chosen));
    select.addEventListener("change", () => {
      setQuery({ [name]: select.value });
      changed();
    });
    return select;
  });
  // A date may be a year or a month, and then holds every day in it.
  const order = (own, chosen) => {
    if (fact.kind === "choice") return Number(own !== chosen);
    return numeric ? own - Number(chosen) : collator.compare(own.slice(0, chosen.length), chosen.slice(0, own.length));
  };
  const keeps = (model) =>
    selects.every(
      ({ value }, at) => !value || (fact.of.has(model) && ends[at].holds(order(fact.of.get(model).value, value))),
    );
  return { selects, keeps };
}
