// Search, order and filters of a table of models, whose rows are all in the page. The state is in the address.

import { queryValue, setQuery } from "../common/dom.js";
import { _, number } from "../common/words.js";
import { keyOf, sortableHeadings, sorted } from "../tables/sorting.js";

const FIRST_ROWS = 100; // as in model_cells.html and ranking.css

export default async function mount(element, args) {
  const table = element.querySelector("table");
  const search = element.querySelector("[name=q]");
  const groups = [...table.tBodies].map((body) => ({ body, rows: [...body.querySelectorAll("tr[data-model]")] }));
  const all = groups.flatMap((group) => group.rows);
  const unfold = element.querySelector("[data-act=unfold]");
  let order = queryValue("sort") ?? "";
  let folded = Boolean(unfold);

  // Each of these may add columns, so the headings become buttons only afterwards.
  const facts = args.facts && (await (await import("./facts.js")).mountFacts(element, all, args.facts, draw));
  const weights = args.scores && (await import("./weights.js")).mountWeights(element, all, args, draw);
  const headings = [...table.tHead.rows[0].cells];
  for (const group of table.querySelectorAll("th.rp-group")) group.colSpan = headings.length;

  const bestFirst = table.querySelector("[data-key=score]:not([data-first])") ? "score" : "-score";

  function arranged(rows, by) {
    const at = headings.findIndex((heading) => heading.dataset.key === keyOf(by));
    return at < 0 ? rows : sorted(rows, by, (row) => valueIn(row.cells[at]));
  }

  function draw() {
    // Nothing would explain the order of a column that is out of sight.
    if (order && !isShown(headings.find((heading) => heading.dataset.key === keyOf(order)))) {
      return sortBy("");
    }
    const wanted = search.value.trim().toLowerCase();
    const own = weights?.active();
    const named = (row) =>
      `${row.querySelector("th").textContent}\n${row.dataset.model}`.toLowerCase().includes(wanted);
    const matching = new Set(all.filter((row) => named(row) && (!facts || facts.keeps(row.dataset.model))));
    let room = folded ? FIRST_ROWS : all.length;
    // Under the reader's own weights, a model without a published rank can stand anywhere.
    for (const { body, rows } of own ? [{ body: groups[0].body, rows: all }] : groups) {
      const placed = arranged(own ? arranged(rows, "-yours") : rows, order);
      for (const row of placed) row.hidden = row.toggleAttribute("data-filtered", !matching.has(row)) || room-- <= 0;
      const present = body.querySelectorAll("tr[data-model]");
      if (placed.some((row, at) => row !== present[at])) body.append(...placed);
    }
    for (const { body } of groups) body.hidden = !body.querySelector("tr[data-model]:not([hidden])");
    const count = matching.size;
    if (unfold) unfold.hidden = room >= 0;
    // The lines between groups mean something only in the whole ranking, in its own order.
    table.classList.toggle(
      "rp-rearranged",
      Boolean(own) || count < all.length || !["", "rank", bestFirst].includes(order),
    );
    element.querySelector("[role=status]").textContent = status(count, all.length);
  }

  // Not ?q=, which opens the theme's own search.
  search.value ||= queryValue("model") ?? "";
  search.addEventListener("input", () => {
    setQuery({ model: search.value });
    draw();
  });
  const sortBy = sortableHeadings(table, order, (sort) => {
    order = sort;
    setQuery({ sort });
    draw();
  });
  unfold?.addEventListener("click", () => {
    folded = false;
    draw();
  });
  for (const button of element.querySelectorAll("[data-opens]")) openOnClick(element, button);
  await weights?.restore();
  draw();
  element.classList.add("rp-ready");
  keepNamesInView(table);
}

const isShown = (heading) => heading && getComputedStyle(heading).display !== "none";

function valueIn(cell) {
  if (cell.tagName === "TH") return cell.querySelector("a").textContent;
  if ("text" in cell.dataset) return cell.dataset.text;
  // A board's cell has no value of its own. All have one decimal, so their digits order them in any language.
  const value = cell.dataset.value ?? cell.textContent.replace(/\D/g, "");
  return value === "" ? null : Number(value);
}

function status(count, total) {
  if (count === total) return "";
  if (count === 0) return _("No model matches.");
  const counts = { count: number(count), total: number(total) };
  const charts = document.querySelector(".rp-chart") ? ` ${_("The charts show all models.")}` : "";
  return _("{count} of {total} models. Ranks are those among all models.", counts) + charts;
}

function openOnClick(element, button) {
  const panel = element.querySelector(`[data-panel=${button.dataset.opens}]`);
  const mark = () => button.setAttribute("aria-expanded", !panel.hidden);
  button.addEventListener("click", () => {
    panel.hidden = !panel.hidden;
    mark();
  });
  button.disabled = false;
  mark();
}

/** Pins the names while a wide table scrolls. It then stops only between columns, so that no digit is covered. */
function keepNamesInView(table) {
  const region = table.parentElement;
  const name = table.querySelector("th[data-key=model]");
  const fit = () => {
    table.style.marginRight = "";
    const overflow = table.offsetWidth - region.clientWidth;
    const stops = [...table.tHead.rows[0].cells].map((cell) => cell.offsetLeft - name.offsetWidth);
    const last = stops.find((stop) => stop >= overflow);
    region.classList.toggle("rp-pinned", overflow > 1 && last !== undefined);
    region.style.scrollPaddingLeft = `${name.offsetWidth}px`;
    // Room after the last column, so that the end is such a stop too.
    if (overflow > 1 && last !== undefined) table.style.marginRight = `${last - overflow + 1}px`;
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(region);
  observer.observe(table);
}
