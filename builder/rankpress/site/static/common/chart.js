// Draws a figure of charts.py. Plotly is large, so it loads only once a chart comes into view.

import { loadDocument } from "./build.js";
import { el, showFailure } from "./dom.js";

const CONFIG = { responsive: true, displayModeBar: false, showSendToCloud: false, typesetMath: false, showTips: false };
const NARROW = 480;
const drawn = new Map();
let plotly;

new MutationObserver(() => {
  for (const [plot, figure] of drawn) draw(plot, figure);
}).observe(document.body, {
  attributeFilter: ["data-md-color-scheme"],
});

/** As `label` in charts.py: Plotly reads tags and links in its labels. */
export const label = (text) => text.replace(/[&<>{]/g, (char) => `&#${char.charCodeAt(0)};`);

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
  await Plotly.react(plot, { ...JSON.parse(JSON.stringify({ data: figure.data, layout }), resolved), config: CONFIG });
  placeLabels(plot);
  if (first) plot.on("plotly_afterplot", () => placeLabels(plot));
}

/** Plotly would draw labels over each other. The last ones get a place first, and a tap or hover names the rest. */
function placeLabels(plot) {
  const labels = [...plot.querySelectorAll(".textpoint text")].reverse();
  if (!labels.length) return;
  for (const text of labels) text.style.translate = "";
  const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const centred = labels.map((text) => text.getBoundingClientRect());
  const markers = [...plot.querySelectorAll(".scatterlayer .point")].map((point) => point.getBoundingClientRect());
  const taken = [];
  labels.forEach((text, at) => {
    const { x, y, width, height } = centred[at];
    // A label keeps its distance from other points, since it could be read as theirs.
    const others = markers.filter((marker) => Math.hypot(...offset(marker, centred[at])) > 3);
    const free = (box) =>
      box.left >= area.left &&
      box.right <= area.right + 12 &&
      box.bottom <= area.bottom &&
      !taken.some((other) => touch(box, other, 0)) &&
      !others.some((marker) => touch(box, marker, 1.5));
    const [across, up] = [width / 2, height / 2 + 9];
    const shifts = [
      [-across - 9, 0],
      [0, -up],
      [-across, -up],
      [across, -up],
      [across + 9, 0],
      [0, up],
      [across, up],
      [-across, up],
    ];
    const box = shifts.map(([dx, dy]) => new DOMRect(x + dx, y + dy, width, height)).find(free);
    text.style.visibility = box ? "" : "hidden";
    if (!box) return;
    text.style.translate = `${box.x - x}px ${box.y - y}px`;
    taken.push(box);
  });
}

const offset = (a, b) => [a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2];
const touch = (a, b, gap) =>
  a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;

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
  observer.observe(plot);
}
