// Sorting by a click on a heading. An order is a column's key, with a minus before it for descending.

import { el } from "../common/dom.js";
import { collator } from "../common/words.js";

/** Gives a function that sets another order. */
export function sortableHeadings(table, order, changed) {
  const headings = [...table.querySelectorAll("th[data-key]")];
  const mark = () => {
    for (const heading of headings) {
      const { key } = heading.dataset;
      heading.ariaSort = order === key ? "ascending" : order === `-${key}` ? "descending" : null;
    }
  };
  const sortBy = (chosen) => {
    order = chosen;
    mark();
    changed(order);
  };
  for (const heading of headings) {
    const { key, first } = heading.dataset;
    const [one, other] = first === "down" ? [`-${key}`, key] : [key, `-${key}`];
    const button = el("button", { type: "button" }, [...heading.childNodes]);
    button.addEventListener("click", () => sortBy(order === one ? other : one));
    heading.append(button);
  }
  mark();
  return sortBy;
}

export const keyOf = (order) => order.replace(/^-/, "");

/** A sorted copy. Rows without a value come last in both directions. */
export function sorted(rows, order, valueOf) {
  const sign = order.startsWith("-") ? -1 : 1;
  const values = rows.map((row) => {
    const value = valueOf(row);
    return Array.isArray(value) ? value.join() : value;
  });
  // Collating is slow, so each distinct text is placed once and the rows are sorted by number.
  const texts = [...new Set(values.filter((value) => typeof value === "string"))].sort(collator.compare);
  const places = new Map(texts.map((text, place) => [text, place]));
  const keys = values.map((value) => (value == null ? Infinity : sign * (places.get(value) ?? value)));
  return [...rows.keys()].sort((a, b) => keys[a] - keys[b] || a - b).map((at) => rows[at]);
}
