// The chart of each model's change by cause, in a changelog, a note or a comparison.

import { loadDocument } from "../common/build.js";
import { drawWhenWanted, label, shortLabels } from "../common/chart.js";
import { figureOf } from "../common/figure.js";
import { term } from "../common/words.js";

/** Of [title, causes] pairs, the causes that moved a model, and the sides that have one. */
export const sidesIn = (sides, moves) =>
  sides
    .map(([title, causes]) => [title, causes.filter((cause) => moves.some((move) => cause in move.causes))])
    .filter(([, causes]) => causes.length);

/** A panel for each side, all on one scale. */
function figure({ moves, look: { sides, markers, separators }, figure: described }) {
  const { factor, change, note } = figureOf(described);
  const names = shortLabels(moves.map((move) => move.name));
  const yaxis = {
    tickvals: [...names.keys()],
    ticktext: names,
    range: [names.length - 0.5, -0.5],
    showgrid: false,
    zeroline: false,
  };
  const layout = { barmode: "relative", bargap: 0.35, showlegend: true, separators, yaxis };
  const data = sidesIn(sides, moves).flatMap(([side, causes], panel, panels) => {
    const axis = panel ? panel + 1 : "";
    const domain = [panel / panels.length + 0.03, (panel + 1) / panels.length - 0.03];
    layout[`xaxis${axis}`] = {
      title: { text: note ? `${side}<br>${label(note)}` : side },
      domain,
      anchor: "y",
      ...(panel && { matches: "x" }),
    };
    return causes.map((cause) => {
      const [name, amounts] = [label(term("cause", cause)), moves.map((move) => move.causes[cause] ?? 0)];
      return {
        type: "bar",
        orientation: "h",
        name,
        marker: markers[cause],
        x: amounts.map((amount) => amount * factor),
        y0: 0,
        xaxis: `x${axis}`,
        hoverinfo: "text",
        hovertext: amounts.map((amount, at) => `${label(moves[at].name)}<br>${name}: ${change(amount)}`),
      };
    });
  });
  return { data, layout };
}

/** `element` is causes_chart.html. `source` gives {moves, look, figure}, as `causes_chart` in moves.py writes them. */
export function drawCauses(element, count, source) {
  // Set at once, so that the page does not jump when the chart is drawn.
  element.querySelector(".rp-plot").style.height = `${140 + (count <= 40 ? 28 : 18) * count}px`;
  element.hidden = false;
  drawWhenWanted(element, async () => figure(await source()));
}

export default function mount(element, { url, count }) {
  drawCauses(element, count, () => loadDocument(url));
}
