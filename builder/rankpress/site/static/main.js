// What every page does.

import { showFailure } from "./common/dom.js";

async function start(element) {
  try {
    const module = await import(`./${element.dataset.module}.js`);
    // Until now a click on one of these would have been lost.
    for (const button of element.querySelectorAll("[data-waits]")) {
      if (button.closest("[data-module]") === element) button.disabled = false;
    }
    await module.default(element, JSON.parse(element.dataset.args ?? "{}"));
  } catch (error) {
    showFailure(element, error);
  }
}

/** Hands each element with data-module to its script, so that a page loads only what it uses. */
export const startModules = (root) => Promise.all([...root.querySelectorAll("[data-module]")].map(start));

// The browser also keeps the reader's place over Reload and Back, but before scripts have filled the page.
const key = () => `rankpress-place ${location.href}`;
let moved = false;

addEventListener("pagehide", () => sessionStorage.setItem(key(), scrollY));
for (const event of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  addEventListener(event, () => (moved = true), { once: true, passive: true });
}

/** Call it once the page is filled. A reader who has gone on meanwhile is left alone. */
function restorePlace() {
  const place = sessionStorage.getItem(key());
  const returned = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);
  if (returned && place !== null && !moved) scrollTo({ top: Number(place), behavior: "instant" });
}

document.documentElement.classList.add("rp-js");
startModules(document).then(restorePlace);

const search = document.querySelector("[data-md-component=search-query]");
for (const event of ["input", "focus"]) {
  search?.addEventListener(event, async () => (await import("./answers/test_search.js")).showTests(search));
}

// Another build, or another category, opens with the same test, search and order.
for (const type of ["pointerdown", "focusin", "click"]) {
  document.addEventListener(type, (event) => {
    const link = event.target.closest?.("a[data-keep-query]");
    if (link) link.search = location.search;
  });
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".rp-menu[open]")) menu.open = menu.contains(except);
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest(".rp-menu")?.querySelector("summary").focus();
  closeMenus(null);
});
