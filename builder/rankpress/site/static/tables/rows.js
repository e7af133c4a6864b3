// Sorts a table whose rows are all in the page. A heading's key is the position of its column.

import { keyOf, sortableHeadings, sorted } from "./sorting.js";

function valueIn(cell) {
  const written = cell?.dataset.value;
  if (written === undefined) return cell?.textContent;
  return written === "" ? null : Number(written);
}

export default function mount(element) {
  const body = element.querySelector("tbody");
  const rows = [...body.rows];
  sortableHeadings(element, "", (order) =>
    body.append(...sorted(rows, order, (row) => valueIn(row.cells[keyOf(order)]))),
  );
}
