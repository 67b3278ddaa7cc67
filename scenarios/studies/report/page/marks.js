// What drawings are made of. Series differ in dashes and shape as well as in colour (the first are Okabe and Ito's).

const ink = "#1b1f24", faint = "#59626d", rule = "#e4e7eb", alarm = "#c1121f", shade = "#e6e9ee";
const colours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#44403c", "#d55e00",
  "#332288", "#999933", "#882255", "#17becf", "#8c564b", "#7fbf3f", "#e040fb", "#115522", "#ff9896"];
const dashes = [undefined, "6 3", "2 2.5", "9 3 2 3", "12 4", "9 3 2 3 2 3", "4 6"];
const font = "Helvetica, Arial, sans-serif";

/** Paths about a point, which follow a move to it. */
const shapes = {
  dot: "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z", square: "m-3.6-3.6h7.2v7.2h-7.2z", triangle: "m0-5l4.8 8.4h-9.6z",
  diamond: "m0-5l5 5-5 5-5-5z", wedge: "m0 5l4.8-8.4h-9.6z", bowTie: "m-4-4l8 8v-8l-8 8z", cross: "m-3.5-3.5l7 7m0-7l-7 7",
  speck: "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0z", ring: "m-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0z",
  drone: "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0z", station: "m0-8l7.5 13h-15z", surface: "m0-8l8 8-8 8-8-8z",
};

/** Past the list, hues step by the golden angle, so no two series share a colour. @param {number} series */
const colourOf = series => series < 0 ? "#8a929c" : colours[series] ?? `hsl(${(137.508 * series % 360).toFixed(1)}, 65%, ${30 + 12 * (series % 3)}%)`;

/** @param {number} series @returns {Attributes} */
const strokeOf = series => ({stroke: colourOf(series), "stroke-dasharray": dashes[series % dashes.length], "stroke-width": 1.8});

/** @param {number} x @param {number} y */
const point = (x, y) => `${Math.round(10 * x) / 10} ${Math.round(10 * y) / 10}`;

/** @param {string} d @param {Attributes} style */
const line = (d, style) => svg("path", {d, fill: "none", "stroke-linejoin": "round", ...style});

/** @param {string} shape @param {number} x @param {number} y @param {Attributes} style */
const mark = (shape, x, y, style) => svg("path", {d: `M${point(x, y)}${shape}`, ...style});

/** @param {string} text @param {number} x @param {number} y @param {Attributes} style */
const label = (text, x, y, style = {}) => svg("text", {x, y, ...style}, text);

/** A label that can be read over anything. @param {string} text @param {number} x @param {number} y @param {Attributes} style */
const haloed = (text, x, y, style = {}) =>
  svg("g", style, label(text, x, y, {stroke: "#fff", "stroke-width": 3, "stroke-linejoin": "round", "aria-hidden": "true"}), label(text, x, y));

/** @param {number} width @param {number} height @param {...Child} children */
const drawing = (width, height, ...children) => svg("svg",
  {width, height, viewBox: `0 0 ${width} ${height}`, "font-family": font, "font-size": 12, fill: ink, role: "group"},
  svg("rect", {width, height, fill: "#fff"}), ...children);

const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
ruler.font = `12px ${font}`;

/** @param {string} text */
const widthOf = text => ruler.measureText(text).width;

/** Cuts the middle out of a text that is too wide, since names mostly differ at their ends. @param {string} text @param {number} room */
function shortened(text, room) {
  if (widthOf(text) <= room) return text;
  const letters = [...text], kept = Math.max(1, Math.floor((letters.length * room / widthOf(text) - 2) / 2));
  return `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
}

/** @param {string[]} texts */
const widest = texts => Math.ceil(Math.max(0, ...texts.map(widthOf)));

const lineHeight = 14;

/** Breaks a text into lines that fit: between words, and within one that is too wide alone. @param {string} text @param {number} room */
function wrapped(text, room) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/[ \p{Cc}]+/u).filter(Boolean)) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`) <= room) {
      lines[lines.length - 1] += ` ${word}`;
      continue;
    }
    let part = "";
    for (const letter of word) {
      while (part && widthOf(part + letter) > room) {
        const head = part.match(/^.+[:,=/_>-]/)?.[0] ?? part;
        lines.push(head);
        part = part.slice(head.length);
      }
      part += letter;
    }
    lines.push(part);
  }
  return lines;
}

/** Wraps a text under a height, and gives the room that it takes. @param {string} text @param {number} width @param {number} top @param {Attributes} style */
function paragraph(text, width, top, size = 12, style = {}) {
  const lines = wrapped(text, width * 12 / size), pitch = size + 2;
  return {element: svg("g", {"font-size": size, ...style}, ...lines.map((line, i) => label(line, 0, top + (i + 0.8) * pitch))), height: Math.ceil(lines.length * pitch)};
}

/** @param {number} by @param {...Child} children */
const lowered = (by, ...children) => svg("g", {transform: `translate(0 ${by})`}, ...children);

/** @typedef {[text: string, ...sample: SVGElement[]]} Key A legend's entry, with its sample about the origin. */

/** @param {Attributes} style */
const lineSample = style => line("M-11 0h22", style);

/** @param {string} colour */
const patchSample = colour => svg("rect", {x: -8, y: -6, width: 16, height: 12, fill: colour});

/** Lays keys out in rows. @param {Key[]} keys @param {number} width @param {number} top */
function legend(keys, width, top) {
  const element = svg("g");
  let x = 0, y = 9, depth = 0;
  for (const [name, ...sample] of keys) {
    const lines = wrapped(name, width - 30), length = 27 + widest(lines);
    if (x > 0 && x + length > width) [x, y, depth] = [0, y + depth + 18, 0];
    element.append(svg("g", {transform: `translate(${point(x + 11, top + y)})`}, ...sample, ...lines.map((text, i) => label(text, 16, 4 + i * lineHeight))));
    [x, depth] = [x + length + 12, Math.max(depth, (lines.length - 1) * lineHeight)];
  }
  return {element, height: keys.length ? y + depth + 11 : 0};
}
