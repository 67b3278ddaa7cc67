// Draws a panel, as package figure describes it, with Observable Plot. Its words, ranges and ticks all come with it.

/**
 * @typedef {{title: string, log?: boolean, zero?: boolean, names?: string[], min: number, max: number, ticks: {value: number, text: string}[]}} Axis
 * @typedef {(number|null)[]} Numbers
 * @typedef {{name: string, style: ""|"marked line"|"points"|"steps"|"bars", x: Numbers, y: Numbers, low?: Numbers, high?: Numbers,
 *   hollow?: boolean[], samples?: Numbers[]}} Series
 * @typedef {{colour: Axis, x: number[], y: number[], values: Numbers}} HeatMap
 * @typedef {{name: string, title: string, subtitle?: string, note?: string, x: Axis, y: Axis, series?: Series[], map?: HeatMap}} Panel
 * @typedef {{width: number, left: number, right: number, height: number}} Frame The margins and height of what lies within the axes.
 * @typedef {import("@observablehq/plot").Markish} Mark
 */

/**
 * Adds the figure of a panel. Its CSV lists the points, unless it is given rows.
 * @param {Element} parent @param {Panel} panel @param {() => Rows} rows
 */
function chartFigure(parent, panel, rows = () => pointsOf(panel)) {
  return figure(parent, {name: panel.name, title: panel.title, note: panel.note, print: {columns: 1, caption: panel.note ?? ""}, rows, draw: width => drawChart(panel, width)});
}

/** @param {Panel} panel @returns {Rows} */
function pointsOf({x, y, series = []}) {
  if (y.names) return [["name", x.title], ...series.flatMap(s => s.x.map((value, i) => [y.names?.[s.y[i] ?? 0], value]))];
  return [["curve", x.title, y.title], ...series.flatMap(s => (s.x ?? []).map((value, i) => [s.name, value, s.y[i]]))];
}

/** @param {Panel} panel @param {number} width */
function drawChart(panel, width) {
  const subtitle = paragraph(panel.subtitle ?? "", width, 0), series = panel.series ?? [];
  const axes = panel.map ? drawHeatMap(panel, panel.map, width) : panel.y.names ? drawRows(panel, series, width) : drawCurves(panel, series, width);
  const keys = legend(series.flatMap((s, i) => s.name ? [keyOf(s, i)] : []), width, subtitle.height + axes.height);
  return drawing(width, subtitle.height + axes.height + keys.height, subtitle.element, lowered(subtitle.height, axes.element), keys.element);
}

/** @param {Panel} panel @param {Series[]} series @param {number} width */
function drawCurves({x, y}, series, width) {
  const height = 190, left = wrapped(y.title, height).length * lineHeight + 14 + widest(y.ticks.map(tick => tick.text));
  const barred = series.filter(s => s.x?.length <= 12 && s.low?.some(low => low !== null)); // which are set a little apart, so that no bar hides another
  return withAxes(x, y, {width, left, right: 18, height}, [
    Plot.gridX(labelled(x), gridStyle), Plot.gridY(labelled(y), gridStyle), x.zero ? Plot.ruleX([0], {stroke: faint}) : null, y.zero ? Plot.ruleY([0], {stroke: faint}) : null,
    ...series.map((s, place) => {
      const points = pointsIn(s, x, y), shown = points.filter(p => p.shown), {stroke, "stroke-dasharray": strokeDasharray} = strokeOf(place);
      const dx = barred.includes(s) ? (barred.indexOf(s) - (barred.length - 1) / 2) * Math.min(3, 12 / barred.length) : 0;
      const title = (/** @type {ChartPoint} */ p) => `${s.name}, at ${number(p.x, 4)}: ${describeInterval(p.y, p)}`;
      return [
        isJoined(s) ? Plot.line(points, {x: p => p.shown ? p.x : NaN, y: "y", dx, stroke, strokeDasharray, strokeWidth: 1.7, strokeLinecap: "butt", curve: s.style === "steps" ? "step-after" : "linear"}) : null,
        intervalMarks(shown, "y", y, place, dx), isMarked(s) ? pointMarks(shown, place, title, dx) : null,
      ];
    })]);
}

/** @param {Panel} panel @param {Series[]} series @param {number} width */
function drawRows({x, y}, series, width) {
  const drawn = series.filter(s => s.x?.length), {names, left, lines} = wrappedNames(y, 0.38 * width), right = 50;
  const pitch = Math.max(28, 13.5 * (drawn.length + 0.6), lines * lineHeight + 8);
  return withAxes(x, {...names, min: y.max, max: y.min}, {width, left, right, height: pitch * y.ticks.length}, [
    Plot.gridX(labelled(x), gridStyle), x.zero ? Plot.ruleX([0], {stroke: faint}) : null,
    drawn.length > 1 ? Plot.ruleY(y.ticks.slice(1).map(tick => tick.value - 0.5), {stroke: "#b0b0b0", strokeWidth: 0.6, insetRight: -right}) : null,
    ...drawn.map((s, i) => {
      const place = series.indexOf(s), offset = (i - (drawn.length - 1) / 2) / (drawn.length + 0.6);
      const shown = pointsIn(s, x, y).filter(p => p.shown).map(p => ({...p, name: y.names?.[p.y], y: p.y + offset}));
      const samples = shown.flatMap(p => p.samples.map(value => ({x: value, y1: p.y + 6 / pitch, y2: p.y + 11 / pitch})));
      return [
        Plot.ruleX(samples, {x: "x", y1: "y1", y2: "y2", stroke: "#909090", strokeWidth: 0.5}), intervalMarks(shown, "x", x, place),
        s.style === "bars" ? Plot.ruleY(shown, {x1: 0, x2: "x", y: "y", stroke: colourOf(place), strokeWidth: 13})
          : pointMarks(shown, place, p => `${[p.name, s.name].filter(Boolean).join(", ")}: ${describeInterval(p.x, p)}`),
        Plot.text(shown, {y: "y", text: p => number(p.x, Math.abs(p.x) < 100 ? 3 : 4), frameAnchor: "right", dx: right - 1, fontSize: 10.5}),
      ];
    })]);
}

const gridStyle = {stroke: rule, strokeOpacity: 1};

/** @param {Axis} axis */
const labelled = axis => axis.ticks.flatMap(tick => tick.text ? [tick.value] : []);

/** Wraps the names of a left axis, and gives the margin and the most lines that they take. @param {Axis} axis @param {number} room */
function wrappedNames(axis, room) {
  const all = axis.ticks.map(tick => wrapped(tick.text, room));
  return {names: {...axis, ticks: axis.ticks.map(({value}, i) => ({value, text: all[i].join("\n")}))}, left: widest(all.flat()) + 10, lines: Math.max(...all.map(lines => lines.length))};
}

/**
 * Has the library draw some marks within two axes, and adds the axes' titles.
 * @param {Axis} x @param {Axis|null} y @param {Frame} frame @param {Mark[]} marks @param {number} upright the depth of x's ticks, if they are turned
 */
function withAxes(x, y, {width, left, right, height}, marks, upright = 0) {
  const top = 8, depth = 10 + (upright || lineHeight * Math.max(...x.ticks.map(tick => tick.text.split("\n").length)));
  const scaleOf = (/** @type {Axis} */ axis) => /** @type {const} */ ({type: axis.log ? "log" : "linear", domain: [axis.min, axis.max], clamp: true, label: null});
  const ticksOf = (/** @type {Axis} */ axis) => ({text: (/** @type {number} */ _, /** @type {number} */ i) => axis.ticks[i].text, tickSize: 4, lineHeight: 1.15});
  const plot = Plot.plot({
    width, height: top + height + depth, marginLeft: left, marginRight: right, marginTop: top, marginBottom: depth, x: scaleOf(x), y: y ? scaleOf(y) : {axis: null},
    marks: [...marks, Plot.frame({anchor: "bottom"}), Plot.axisX(x.ticks.map(tick => tick.value), {...ticksOf(x), tickRotate: upright ? -90 : 0}),
      y && [Plot.frame({anchor: "left"}), Plot.axisY(y.ticks.map(tick => tick.value), ticksOf(y))]],
  });
  plot.querySelector("style")?.remove(); // the page allows none, and a saved figure needs none
  const middle = (left + width - right) / 2, across = wrapped(x.title, 2 * Math.min(middle, width - middle) - 4);
  const element = svg("g", {"text-anchor": "middle", color: ink}, ...plot.children,
    ...across.map((text, i) => label(text, middle, top + height + depth + (i + 0.9) * lineHeight)),
    ...wrapped(y?.title ?? "", height).map((text, i) => label(text, -top - height / 2, (i + 0.8) * lineHeight, {transform: "rotate(-90)"})));
  return {element, height: Math.ceil(top + height + depth + across.length * lineHeight + 8)};
}

/** @typedef {{x: number, y: number, low: number|null, high: number|null, hollow: boolean, samples: Numbers, shown: boolean, name?: string}} ChartPoint */

/** @param {Series} s @param {Axis} x @param {Axis} y @returns {ChartPoint[]} */
function pointsIn(s, x, y) {
  const shows = (/** @type {Axis} */ axis, /** @type {number|null} */ value) => value !== null && (value > 0 || !axis.log);
  return (s.x ?? []).map((_, i) => ({
    x: s.x[i] ?? NaN, y: s.y[i] ?? NaN, low: s.low?.[i] ?? null, high: s.high?.[i] ?? null, hollow: !!s.hollow?.[i], samples: s.samples?.[i] ?? [], shown: shows(x, s.x[i]) && shows(y, s.y[i]),
  }));
}

/** @param {number} mean @param {ChartPoint} point */
const describeInterval = (mean, {low, high}) => number(mean, 4) + (low === null ? "" : ` [${number(low, 4)}, ${number(high, 4)}]`);

/**
 * Caps each bound. An interval that goes on below the axis ends in an arrow instead.
 * @param {ChartPoint[]} points @param {"x"|"y"} along @param {Axis} axis @param {number} place @param {number} dx in pixels @returns {Mark}
 */
function intervalMarks(points, along, axis, place, dx = 0) {
  const beside = along === "x" ? "y" : "x", style = {[beside]: beside, dx, stroke: colourOf(place), strokeWidth: 1.1};
  const bars = points.flatMap(p => p.low === null || p.high === null ? [] : [{...p, low: Math.max(p.low, axis.min), open: p.low < axis.min}]);
  const ends = (/** @type {typeof bars} */ some, /** @type {string} */ end, /** @type {number} */ sweep) => Plot.dot(some, {
    ...style, [along]: end, symbol: outline([[-3, -sweep], [0, 0], [3, -sweep]], false), rotate: along === "x" ? 90 : 0, ariaDescription: sweep ? "arrows" : "bounds",
  });
  return [Plot.link(bars, {...style, [`${along}1`]: "low", [`${along}2`]: "high"}), ends(bars, "high", 0), ends(bars.filter(p => !p.open), "low", 0), ends(bars.filter(p => p.open), "low", 6)];
}

/** A symbol for the library. @param {[number, number][]} corners @param {boolean} closed */
const outline = (corners, closed) => ({
  draw(/** @type {CanvasPath} */ path) {
    corners.forEach((corner, i) => i ? path.lineTo(...corner) : path.moveTo(...corner));
    if (closed) path.closePath();
  },
});

/** A dot, a square, a triangle, a diamond and a wedge, as regular polygons. Once they have run out, they come again hollow. */
const polygons = [{corners: 16, turn: 0, radius: 3.4}, {corners: 4, turn: 0.5, radius: 4.3}, {corners: 3, turn: 0, radius: 4.6}, {corners: 4, turn: 0, radius: 4.3}, {corners: 3, turn: 0.5, radius: 4.6}];

/** @param {number} place @returns {[number, number][]} */
function cornersOf(place) {
  const {corners, turn, radius} = polygons[place % polygons.length];
  return Array.from({length: corners}, (_, i) => 2 * Math.PI * (i + turn) / corners).map(angle => [radius * Math.sin(angle), -radius * Math.cos(angle)]);
}

/** @param {number} place @param {boolean} hollow */
const fillOf = (place, hollow) => hollow || Math.floor(place / polygons.length) % 2 ? "#fff" : colourOf(place);

/** @param {ChartPoint[]} points @param {number} place @param {(point: ChartPoint) => string} title */
const pointMarks = (points, place, title, dx = 0) => Plot.dot(points, {
  x: "x", y: "y", dx, symbol: outline(cornersOf(place), true), fill: {value: p => fillOf(place, p.hollow), scale: null}, stroke: colourOf(place), strokeWidth: 1.1, title,
});

/** @param {Series} s */
const isJoined = s => s.style !== "points" && s.style !== "bars";

/** @param {Series} s */
const isMarked = s => s.style === "points" || s.style === "marked line";

/** @param {Series} s @param {number} place @returns {Key} */
const keyOf = (s, place) => [s.name, ...isJoined(s) ? [lineSample(strokeOf(place))] : [],
  ...isMarked(s) ? [svg("path", {d: `M${cornersOf(place).map(corner => point(...corner)).join(" ")}z`, fill: fillOf(place, false), stroke: colourOf(place)})] : []];
