// Which parts of a text are LaTeX, and how KaTeX draws them. It is loaded only for a page that has a formula.

const MOST_CHARS = 2_000;
const any = (char) => `(?:${char}){1,${MOST_CHARS}}`;
const DELIMITED = new RegExp(
  [
    "```.*?(?:```|$)|`[^`\\n]*`|\\[asy\\].*?(?:\\[/asy\\]|$)|\\\\[$\\\\]", // code, drawings and \$ stay text
    String.raw`\$\$(?<block>${any(String.raw`\\.|[^$\\]`)})\$\$`,
    String.raw`\\\[(?<brackets>${any(String.raw`\\[^\[\]]|[^\\]`)})\\\]`,
    String.raw`\\\((?<parentheses>${any(String.raw`\\[^()]|[^\\]`)})\\\)`,
    String.raw`(?<environment>\\begin\{(?<name>(?:align|equation|gather|eqnarray)\*?)\}${any(".")}?\\end\{\k<name>\})`,
    // As Pandoc has it, so that "$5 and $10" and "$HOME/$USER" are no formulas. "$ x^2 $" shows that it is one.
    String.raw`\$(?<inline>(?=\S)${any(String.raw`\\.|[^$\\]`)}(?<=\S)|(?=\\| [^$\n]*[\\^=])[^$\n]{1,500} )\$(?=th\b|[^\w{(]|$)`,
  ].join("|"),
  "gs",
);
const TEXT_COMMAND = /\\(?:text\w*|mbox|mathrm|operatorname|begin|end)\s*\{[^{}]*\}/g;
// Between two amounts there are words, and no command: "$12, Ann has 20$".
const isProse = (latex) => /[\s\d,]\p{L}{2,}[,.;]?\s+[\p{L}\d]/u.test(latex) && !latex.includes("\\");
// Without delimiters it takes a command or a power, and no sign of code: \frac{1}{2} or x^2, but not "a\tb".
const BARE = /^(?![[({b]*['"])(?=.*(?:\\[a-zA-Z]{2}|\\[$!%]|[\w)}]\^[\w{(-]))[^"`#;\n]+$/;
const WORD = /(?<![\\a-zA-Z])[a-zA-Z]{4}/;
// In a sentence, what stands between its words. Braces hold their words together: 5 \text{ square feet}
const BETWEEN_WORDS = /(?<![^\s“„])(?:(?!\p{L}{2,}[,.:]?(?:[\s”“]|$))(?:\{[^{}]*\}|[^\s“”„])+ ?)+/gu;
const HIDES_TEXT = /\\(?:[gex]?def|let|(?:re)?newcommand|[hv]?phantom|\w*color\w*|(?:math)?[lrc]lap)(?![a-zA-Z])/;

const isBare = (text) => BARE.test(text) && !text.includes("^(") && !WORD.test(text.replace(TEXT_COMMAND, ""));
/** In plain text, the whole of 10 is the exponent of 2^10. */
const bareFormula = (text, start = 0) => ({
  start,
  end: start + text.length,
  latex: text.replace(/\^(-?\d+(?:\.\d+)?|-\w)/g, "^{$1}"),
});

/** The formulas between delimiters, each as {start, end, latex, display}. */
export function delimitedFormulas(text) {
  const formulas = [];
  DELIMITED.lastIndex = 0;
  for (let match = DELIMITED.exec(text); match; match = DELIMITED.exec(text)) {
    const { block, brackets, parentheses, environment, inline } = match.groups;
    const display = block ?? brackets ?? environment;
    const latex = display ?? parentheses ?? inline;
    if (inline && isProse(inline)) DELIMITED.lastIndex = match.index + 1;
    else if (latex) formulas.push({ start: match.index, end: DELIMITED.lastIndex, latex, display: Boolean(display) });
  }
  return formulas;
}

/** A reference or an extracted answer may be a formula without delimiters. */
export function valueFormulas(text) {
  if (/^[[({b]*['"]/.test(text)) return [];
  const delimited = delimitedFormulas(text);
  return delimited.length || !isBare(text) ? delimited : [bareFormula(text)];
}

/** A reason quotes such values: The answer is \frac{1}{2}, but x^2 is expected. */
export function reasonFormulas(text) {
  const delimited = delimitedFormulas(text);
  if (delimited.length) return delimited;
  return [...text.matchAll(BETWEEN_WORDS)]
    .map(({ 0: run, index }) => [run.replace(/[\s,.:]+$/, ""), index])
    .flatMap(([run, start]) => (isBare(run) ? [bareFormula(run, start)] : []));
}

let loading;

/** Resolves to a function that draws a formula, or gives null where KaTeX cannot read it or would hide a part. */
export function loadKatex() {
  const load = (tag, attribute, file, more) =>
    new Promise((onload, onerror) => {
      const address = new URL(`../vendor/katex/${file}`, import.meta.url);
      document.head.append(Object.assign(document.createElement(tag), { onload, onerror, [attribute]: address }, more));
    });
  loading ??= Promise.all([
    load("script", "src", "katex.min.js"),
    load("link", "href", "katex.min.css", { rel: "stylesheet" }),
  ]).then(() => drawFormula);
  return loading;
}

function refuse() {
  throw new Error("a link, a picture or HTML in a formula");
}

function drawFormula({ latex, display = false }) {
  if (HIDES_TEXT.test(latex)) return null;
  const element = Object.assign(document.createElement("span"), { className: "rp-formula", title: latex.trim() });
  const source = latex
    .replace(/\\.|%/gs, (found) => (found === "%" ? "\\%" : found)) // a percent sign, and not a comment
    .replace(/\{eqnarray\*?\}/g, "{darray}")
    .replace("\\begin{darray}", "$&{rcl}");
  const options = { displayMode: display, strict: false, trust: refuse, maxSize: 10, macros: { "\\mbox": "\\text" } };
  try {
    globalThis.katex.render(source, element, options);
    return element;
  } catch {
    return null;
  }
}

/** Draws the formulas in an element's text where they stand. `find` says which they are. */
export async function typeset(element, find = delimitedFormulas, inline = false) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const formulas = /[$\\^]/.test(node.data) && !node.parentElement.closest(".rp-formula") ? find(node.data) : [];
    if (formulas.length) found.push([node, formulas]);
  }
  const draw = found.length > 0 && (await loadKatex());
  for (const [node, formulas] of found) {
    for (const formula of formulas.reverse()) {
      const drawn = draw({ ...formula, display: formula.display && !inline });
      if (!drawn) continue;
      node.splitText(formula.end);
      node.splitText(formula.start).replaceWith(drawn);
    }
  }
}

/** For a table's cells. Without KaTeX they keep their text. */
export function typesetCells(table) {
  const keys = [...table.querySelectorAll("thead th")].map((heading) => heading.dataset.key);
  for (const cell of table.querySelectorAll("td:is(.rp-code, .rp-prose, .rp-reason)")) {
    const inProse = keys[cell.cellIndex]?.endsWith("reason") ? reasonFormulas : delimitedFormulas;
    typeset(cell, cell.matches(".rp-code") ? valueFormulas : inProse, true).catch(console.error);
  }
}

/** As a module of a page: the formulas that a note's Markdown has marked. */
export default function mount() {
  return Promise.all([...document.querySelectorAll(".arithmatex")].map((element) => typeset(element)));
}
