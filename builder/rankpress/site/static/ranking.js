// Search, order and download of the ranking, whose rows are all in the page.

import { downloadCsv } from "./csv.js";
import { queryValue, setQuery } from "./dom.js";
import { keyOf, sortableHeadings, sorted } from "./sorting.js";
import { _ } from "./words.js";

export default function mount(element) {
  const table = element.querySelector("table");
  const search = element.querySelector("[name=q]");
  const keys = [...table.querySelectorAll("th[data-key]")].map((heading) => heading.dataset.key);
  const groups = [...table.tBodies].map((body) => [body, [...body.querySelectorAll("tr[data-model]")]]);
  let order = queryValue("sort") ?? "";

  function valueOf(row, key) {
    const cell = row.cells[keys.indexOf(key)];
    if (key === "model") return cell.querySelector("a").textContent;
    return cell.dataset.value ? Number(cell.dataset.value) : null;
  }

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const key = keyOf(order);
    for (const [body, rows] of groups) {
      for (const row of rows) {
        row.hidden = !`${valueOf(row, "model")}\n${row.dataset.model}`.toLowerCase().includes(wanted);
      }
      body.append(...(keys.includes(key) ? sorted(rows, order, (row) => valueOf(row, key)) : rows));
      body.hidden = rows.every((row) => row.hidden);
    }
    // The lines between groups mean something only in the order of the ranks.
    table.classList.toggle("rp-rearranged", Boolean(wanted) || !["", "rank", "-score"].includes(order));
    const none = groups.every(([body]) => body.hidden);
    element.querySelector("[role=status]").textContent = none ? _("No model matches.") : "";
  }

  // Not ?q=, which opens the theme's own search.
  search.value ||= queryValue("model") ?? "";
  search.addEventListener("input", () => {
    setQuery({ model: search.value });
    draw();
  });
  sortableHeadings(table, order, (sort) => {
    order = sort;
    setQuery({ sort });
    draw();
  });
  element.querySelector("[data-act=csv]").addEventListener("click", () => {
    const rows = [...table.querySelectorAll("tr[data-model]:not([hidden])")];
    downloadCsv("ranking", [keys, ...rows.map((row) => keys.map((key) => valueOf(row, key)))]);
  });
  draw();
}
