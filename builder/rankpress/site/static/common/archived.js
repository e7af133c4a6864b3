// Fills a page of an archived build. Its content is finished HTML, which build_frames.py has packed.

import { startModules } from "../main.js";
import { loadDocument } from "./build.js";

export default async function mount(element, { pack, at }) {
  element.innerHTML = (await loadDocument(pack))[at];
  await startModules(element);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}
