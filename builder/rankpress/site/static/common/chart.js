// Draws a figure of charts.py. Plotly is large, so it loads only once a chart comes into view.

import { loadDocument } from "./build.js";
import { el, showFailure } from "./dom.js";

const CONFIG = { responsive: true, displayModeBar: false, showSendToCloud: false, typesetMath: false, showTips: false };
const NARROW = 480;
const BESIDE = 9; // pixels from a point to its label
const AWAY = [26, 44, 66, 90]; // the same, for a label with a line to its point
const SIDES = [
  [-1, 0],
  [0, -1],
  [-1, -1],
  [1, -1],
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
];
const drawn = new Map();
let plotly;

function redraw() {
  for (const [plot, figure] of drawn) draw(plot, figure);
}
new MutationObserver(redraw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
const PAPER = matchMedia("print"); // it is always light, and has its own width
PAPER.addEventListener("change", redraw);

/** As `label` in charts.py: Plotly reads tags and links in its labels. */
export const label = (text) => text.replace(/[&<>{]/g, (char) => `&#${char.charCodeAt(0)};`);

/** As `short_labels` in charts.py. */
export function shortLabels(names) {
  const cut = (name) => (name.length > 32 ? `${name.slice(0, 15)}…${name.slice(-16)}` : name);
  const alike = Map.groupBy(new Set(names), cut);
  return names.map((name) => label(alike.get(cut(name)).length > 1 ? name : cut(name)));
}

/** Draws {data, layout} into an element that has a height. Colours may be written as var(--rp-...). */
export async function draw(plot, figure) {
  plotly ??= new Promise((onload, onerror) => {
    const src = new URL("../plotly.min.js", import.meta.url);
    document.head.append(Object.assign(el("script", { src }), { onload, onerror }));
  });
  await plotly;
  const first = !drawn.has(plot);
  if (first) plot.replaceChildren();
  drawn.set(plot, figure);
  const style = getComputedStyle(plot);
  const resolved = (_key, value) => {
    const name = typeof value === "string" && /^var\((--rp-[\w-]+)\)$/.exec(value);
    return (name && style.getPropertyValue(name[1]).trim()) || value;
  };
  const layout = { template: { layout: look(style.fontFamily, plot.clientWidth < NARROW) }, ...figure.layout };
  if (PAPER.matches) layout.width = plot.clientWidth;
  await Plotly.react(plot, { ...JSON.parse(JSON.stringify({ data: figure.data, layout }), resolved), config: CONFIG });
  placeLabels(plot);
  if (!first) return;
  plot.on("plotly_afterplot", () => placeLabels(plot));
  // A point may have the address of its answers as its custom data.
  plot.on("plotly_click", ({ points }) => points[0].customdata && location.assign(points[0].customdata));
}

/**
 * Plotly would draw labels over each other. Those of the last trace, the frontier, get their places first, and no
 * other point is named unless they all are. A tap or hover names the rest.
 */
function placeLabels(plot) {
  for (const line of plot.querySelectorAll(".textpoint line")) line.remove();
  const labels = [...plot.querySelectorAll(".textpoint text")].reverse();
  if (!labels.length) return;
  for (const text of labels) text.style.translate = "";
  const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const centred = labels.map((text) => text.getBoundingClientRect());
  const points = [...plot.querySelectorAll(".scatterlayer .point")].map((each) => centre(each.getBoundingClientRect()));
  const taken = [];
  let complete = true;
  labels.forEach((text, at) => {
    const [own, { width, height }] = [centre(centred[at]), centred[at]];
    const onFrontier = !text.closest(".trace").nextElementSibling;
    const others = points.filter((point) => Math.hypot(point.x - own.x, point.y - own.y) > 3);
    const places = (onFrontier ? [BESIDE, ...AWAY] : complete ? [BESIDE] : []).flatMap((gap) =>
      SIDES.map(([right, down]) => {
        const step = gap / Math.hypot(right, down);
        const [x, y] = [own.x + right * step, own.y + down * step];
        return {
          gap,
          x,
          y,
          box: new DOMRect(x + ((right - 1) * width) / 2, y + ((down - 1) * height) / 2, width, height),
        };
      }),
    );
    // Without a line, a label is read as that of the nearest point.
    const free = ({ box, gap }) =>
      box.left >= area.left &&
      box.right <= area.right + 12 &&
      box.top >= area.top - 18 &&
      box.bottom <= area.bottom &&
      !taken.some((other) => overlap(box, other)) &&
      others.every((point) => distance(point, box) > (gap === BESIDE ? BESIDE + 5 : BESIDE));
    const place = places.find(free);
    text.style.visibility = place ? "" : "hidden";
    complete &&= Boolean(place) || !onFrontier;
    if (!place) return;
    text.style.translate = `${place.box.x - centred[at].x}px ${place.box.y - centred[at].y}px`;
    taken.push(place.box);
    if (place.gap > BESIDE) text.before(lineIn(text.parentNode, own, place));
  });
}

const centre = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const distance = ({ x, y }, box) =>
  Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));

/** Between two places on the screen. */
function lineIn(group, ...ends) {
  const line = document.createElementNS(group.namespaceURI, "line");
  ends.forEach((end, at) => {
    const { x, y } = new DOMPoint(end.x, end.y).matrixTransform(group.getScreenCTM().inverse());
    line.setAttribute(`x${at + 1}`, x);
    line.setAttribute(`y${at + 1}`, y);
  });
  return line;
}

function look(family, narrow) {
  const axis = {
    automargin: true,
    fixedrange: true,
    gridcolor: "var(--rp-line)",
    zerolinecolor: "var(--rp-muted)",
    ticklabelstandoff: 4,
    title: { standoff: 8, font: { size: 12, color: "var(--rp-muted)" } },
  };
  return {
    font: { family, size: narrow ? 10 : 12, color: "var(--rp-text)" },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    colorway: Array.from({ length: 8 }, (_, at) => `var(--rp-series-${at})`),
    margin: { l: 8, r: 12, t: 12, b: 8 },
    showlegend: false,
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
    hovermode: "closest",
    hoverlabel: { bgcolor: "var(--rp-surface)", bordercolor: "var(--rp-muted)", font: { color: "var(--rp-text)" } },
    dragmode: false,
    xaxis: axis,
    yaxis: axis,
  };
}

export default function mount(element, { url }) {
  drawWhenWanted(element, () => loadDocument(url));
}

/** `element` is as in chart.html, and `figure` gives what `draw` takes. */
export function drawWhenWanted(element, figure) {
  const plot = element.querySelector(".rp-plot");
  const show = async () => {
    observer.disconnect();
    try {
      await draw(plot, await figure());
    } catch (error) {
      showFailure(element, error);
    }
  };
  const observer = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && show());
  // A note may be printed without being scrolled through.
  if (element.closest(".rp-embed")) show();
  else observer.observe(plot);
}
