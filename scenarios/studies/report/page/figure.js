// A figure's card, and saving it as SVG or CSV. Drawings are styled by attributes alone, so they stand on their own.

/** @typedef {(string|number|null|undefined)[][]} Rows The first is the header. */

/**
 * Adds a figure, which is drawn again whenever its width changes.
 * @param {Element} parent
 * @param {{name: string, title: string, note?: string, draw: (width: number) => SVGSVGElement, rows: () => Rows}} spec
 */
function figure(parent, {name, title, note, draw, rows}) {
  const controls = html("div"), frame = html("div");
  const fileName = name.replace(/[^\w.-]+/g, "-");
  let width = 0;
  const redraw = () => {
    if (width > 0) frame.replaceChildren(fill(draw(width), {"aria-label": title}, []));
  };
  const saveSVG = () => {
    const copy = /** @type {Element} */ (frame.children[0].cloneNode(true));
    copy.querySelectorAll(".aid").forEach(aid => aid.remove());
    copy.prepend(svg("title", {}, title));
    download(`${fileName}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy));
  };
  parent.append(html("figure", {class: "card", "data-figure": fileName},
    html("figcaption", {}, html("h3", {}, title),
      button("SVG", saveSVG, {"aria-label": `Save as SVG: ${title}`, "data-save": "svg"}),
      csvButton(fileName, title, rows)),
    controls, frame, note ? html("p", {class: "note"}, note) : ""));
  const observer = new ResizeObserver(() => {
    if (!frame.isConnected) return observer.disconnect();
    if (frame.clientWidth === width) return;
    width = frame.clientWidth;
    setTimeout(redraw); // drawing changes the height, which an observer must not do
  });
  observer.observe(frame);
  return {controls, redraw};
}

/** @param {string} name @param {string} title @param {() => Rows} rows */
function csvButton(name, title, rows) {
  const save = () => download(`${name}.csv`, "text/csv", rows().map(row => `${row.map(csvCell).join(",")}\n`).join(""));
  return button("CSV", save, {"aria-label": `Save as CSV: ${title}`, "data-save": "csv"});
}

/** Text that a spreadsheet would take for a formula gets an apostrophe in front. @param {string|number|null|undefined} cell */
function csvCell(cell) {
  if (typeof cell !== "string") return cell === null || cell === undefined ? "" : String(Number(cell.toPrecision(13)));
  const inert = /^\s*[=+\-@]/.test(cell) && !Number.isFinite(Number(cell)) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** @param {string} name @param {string} type @param {string|Blob} text */
function download(name, type, text) {
  const address = URL.createObjectURL(new Blob([text], {type: `${type};charset=utf-8`}));
  html("a", {href: address, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
