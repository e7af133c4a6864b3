// Finds tests by id in the theme's search. They stay out of its index, which every page loads.

import { el, fill } from "../common/dom.js";
import { _ } from "../common/words.js";

const MOST = 10;
const root = new URL("../../../", import.meta.url);
let loading;

/** [{title, url, tests}], as pages/search.py writes it. */
function boards() {
  loading ??= fetch(new URL("search/tests.json", root)).then((response) => response.json());
  loading.catch(() => (loading = null));
  return loading;
}

/** Whole ids first. */
function matching(all, query) {
  const found = all.flatMap((board) =>
    board.tests.filter((id) => id.toLowerCase().includes(query)).map((id) => ({ board, id })),
  );
  return found.sort((a, b) => a.id.length - b.id.length).slice(0, MOST);
}

function result({ board, id }) {
  const href = new URL(`${board.url}?${new URLSearchParams({ id })}`, root);
  const texts = [el("h1", {}, _("Test {test}", { test: id })), el("p", {}, board.title)];
  const article = el("article", { class: "md-search-result__article md-typeset" }, texts);
  return el("li", { class: "md-search-result__item" }, el("a", { class: "md-search-result__link", href }, article));
}

export async function showTests(input) {
  const all = await boards();
  const query = input.value.trim().toLowerCase();
  const found = query ? matching(all, query) : [];
  const results = document.querySelector(".md-search-result");
  const list = results.querySelector(".rp-tests") ?? el("ol", { class: "md-search-result__list rp-tests" });
  fill(list, found.map(result));
  if (found[0]?.id.length === query.length) results.querySelector(".md-search-result__meta").after(list);
  else results.append(list);
}
