// Tables as CSV files, in which no text can run as a formula. downloads.py does the same for the ranking.

function cell(value) {
  if (value == null) return "";
  if (typeof value === "number") return String(value);
  const text = Array.isArray(value) ? value.join(", ") : String(value);
  return `"${text.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;
}

export function downloadCsv(name, rows) {
  // The byte order mark makes Excel read UTF-8.
  const lines = ["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
