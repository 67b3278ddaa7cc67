// A figure's card, and saving it as SVG, PDF or CSV. Drawings are styled by attributes alone, so they stand on their own.

/**
 * @typedef {(string|number|null|undefined)[][]} Rows The first is the header.
 * @typedef {{columns: number, caption: string}} Print
 */

/** A journal's column, in points and in the pixels that make a drawing's type 8 points high. */
const columnPoints = 252, columnPixels = 378;

/** What draws each figure at the width of its place. @type {WeakMap<Element, () => void>} */
const fitters = new WeakMap();

/**
 * Adds a figure, which is drawn again whenever its width changes. It is saved as it stands, unless it says how to draw it for print.
 * @param {Element} parent
 * @param {{name: string, title: string, note?: string, print?: Print, draw: (width: number) => SVGSVGElement, rows: () => Rows}} spec
 */
function figure(parent, {name, title, note, print, draw, rows}) {
  const controls = html("div"), frame = html("div", {class: "frame"});
  const fileName = name.replace(/[^\w.-]+/g, "-");
  let width = 0;
  const redraw = () => {
    if (width > 0) frame.replaceChildren(fill(draw(width), {"aria-label": title}, []));
  };
  const saved = () => {
    const copy = print ? forPrint(draw, title, print) : /** @type {SVGSVGElement} */ (frame.children[0].cloneNode(true));
    if (print) redraw(); // as a drawing may hold on to the last that was made
    copy.querySelectorAll(".aid").forEach(aid => aid.remove());
    copy.prepend(svg("title", {}, title));
    return copy;
  };
  const saveSVG = () => download(`${fileName}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(saved()).replace(/[\p{Cc}\p{NChar}]/gu, " ")); // which XML forbids
  parent.append(html("figure", {class: "card", "data-figure": fileName},
    html("figcaption", {}, html("h3", {}, title),
      button("SVG", saveSVG, {"aria-label": `Save as SVG: ${title}`, "data-save": "svg"}),
      button("PDF", async () => download(`${fileName}.pdf`, "application/pdf", await pdfOf(saved())), {"aria-label": `Save as PDF: ${title}`, "data-save": "pdf"}),
      csvButton(fileName, title, rows)),
    controls, frame, note ? html("p", {class: "note"}, note) : ""));
  fitters.set(frame, () => {
    width = frame.clientWidth;
    redraw();
  });
  const observer = new ResizeObserver(() => {
    if (!frame.isConnected) return observer.disconnect();
    if (frame.clientWidth === width) return;
    width = frame.clientWidth;
    setTimeout(redraw); // drawing changes the height, which an observer must not do
  });
  observer.observe(frame);
  return {controls, redraw};
}

/** Replaces the figures of a grid, and draws them at once so that the page keeps its height and its place. @param {Element} grid @param {() => void} add */
function refill(grid, add) {
  const top = scrollY;
  grid.replaceChildren();
  add();
  grid.querySelectorAll(".frame").forEach(frame => fitters.get(frame)?.());
  scrollTo(scrollX, top);
}

/** A drawing as wide as some columns, under its title and over its caption and the page's caveats. @param {(width: number) => SVGSVGElement} draw @param {string} title @param {Print} print */
function forPrint(draw, title, {columns, caption}) {
  const margin = 6, width = columns * columnPixels - 2 * margin, head = paragraph(title, width, 0, 13.5), body = draw(width);
  const parts = [head.element, lowered(head.height + 2, ...body.children)];
  let height = head.height + 6 + body.viewBox.baseVal.height;
  for (const text of [caption, ...[...document.querySelectorAll(".caveats li")].map(item => `Caveat: ${item.textContent?.replace(/\.$/, "")}.`)]) {
    const note = paragraph(text, width, height, 10.5);
    parts.push(note.element);
    height += note.height;
  }
  height += 2 * margin;
  return fill(drawing(columns * columnPixels, height, svg("g", {transform: `translate(${margin} ${margin})`}, ...parts)),
    {width: `${columns * columnPoints}pt`, height: `${(height * columnPoints / columnPixels).toFixed(2)}pt`}, []);
}

/** One column wide, or two if its type would else be too small. @param {SVGSVGElement} drawn */
async function pdfOf(drawn) {
  const box = drawn.viewBox.baseVal, width = columnPoints * (box.width > 1.2 * columnPixels ? 2 : 1), height = width * box.height / box.width;
  const pdf = new PDF.jsPDF({unit: "pt", format: [width, height], orientation: width > height ? "landscape" : "portrait", compress: true, putOnlyUsedFonts: true});
  for (const [weight, file] of Object.entries(pdfFonts)) {
    pdf.addFileToVFS(`${weight}.ttf`, file);
    pdf.addFont(`${weight}.ttf`, "LiberationSans", weight);
    const face = new FontFace("LiberationSans", Uint8Array.from(atob(file), letter => letter.charCodeAt(0)), {weight});
    document.fonts.add(await face.load()); // the library has the browser measure each text
  }
  for (const texts = document.createTreeWalker(drawn, NodeFilter.SHOW_TEXT); texts.nextNode();) { // the library would drop a text from the first letter that the font lacks
    texts.currentNode.nodeValue = [...texts.currentNode.nodeValue ?? ""].map(letter => pdfLetters.includes(letter) ? letter : "□").join("");
  }
  pdf.setCreationDate("D:19700101000000+00'00'").setFileId("0".repeat(32)); // so that the same figure gives the same bytes
  await PDF.svg2pdf(fill(drawn, {"font-family": "LiberationSans", width: box.width, height: box.height}, []), pdf, {width, height});
  return pdf.output("blob");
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
