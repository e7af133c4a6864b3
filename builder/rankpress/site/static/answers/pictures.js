// The pictures of a test or of a conversation, each in the place that its text gives it.

import { el } from "../common/dom.js";
import { _ } from "../common/words.js";

// <image 2> names a picture by its number. [image] and <image> stand for the next one.
const PLACE = /<image[ _]?(\d{1,3})?>|\[image\]/gi;
const isAddress = (name) => /^https?:\/\//i.test(name);

/** `names` are files beside `base`, or addresses, which are never fetched. An empty one is not published. */
export class Pictures {
  constructor(names = [], base = undefined) {
    Object.assign(this, { names, base, next: 0, placed: new Set() });
  }

  /** As {start, end, draw}. Call it once for each text, in the order in which they are read. */
  placesIn(text) {
    return [...(this.names.length ? text.matchAll(PLACE) : [])].flatMap((match) => {
      const at = match[1] ? Number(match[1]) - 1 : this.next++;
      if (!this.names[at]) return [];
      this.placed.add(at);
      return { start: match.index, end: match.index + match[0].length, draw: () => this.element(at) };
    });
  }

  /** Those that no text has given a place. */
  rest() {
    const others = this.names.flatMap((name, at) => (name && !this.placed.has(at) ? this.element(at) : []));
    return others.length > 0 && el("p", { class: "rp-pictures" }, others);
  }

  element(at) {
    const [name, alt] = [this.names[at], _("Picture {number}", { number: at + 1 })];
    if (isAddress(name))
      return el("a", { class: "rp-address", href: name, rel: "noreferrer nofollow" }, `${alt}: ${name}`);
    const src = new URL(name, this.base);
    return el("a", { class: "rp-picture", href: src }, el("img", { src, alt, title: alt }));
  }
}
