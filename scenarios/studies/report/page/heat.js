// Draws a panel that is a heat map over two axes of names.

/** @param {Panel} panel @param {HeatMap} map @param {number} width */
function drawHeatMap({x, y}, {colour, values, x: {length: columns}, y: {length: rows}}, width) {
  const {names, left: namesWidth, lines} = wrappedNames(y, 0.3 * width);
  const height = clamp(rows * (lines * lineHeight + 8), 160, lines > 1 ? Infinity : 400);
  const frame = {width, left: namesWidth + wrapped(y.title, height).length * lineHeight + 6, right: 18, height};
  const cellWidth = (width - frame.left - frame.right) / columns, cellHeight = height / rows;
  const position = Plot.scale({x: {type: colour.log ? "log" : "linear", domain: [colour.min, colour.max], range: [0, 1]}});
  const shade = Plot.scale({color: {type: "linear", scheme: "viridis", domain: [0, 1]}}); // whose lightness rises evenly
  const cells = values.flatMap((value, i) => value === null ? [] : [{x: i % columns, y: Math.floor(i / columns), share: position.apply(value), text: number(value)}]);
  const coloured = /** @type {const} */ ({fill: {value: (/** @type {{share: number}} */ cell) => shade.apply(cell.share), scale: null}, shapeRendering: "crispEdges"});

  const pitch = cellWidth * gapOf(x), level = widest(x.ticks.flatMap(tick => tick.text.split(" "))) <= pitch - 4;
  const across = wrappedNames(x, level ? pitch - 4 : pitch < 3 * lineHeight ? Infinity : 130);
  const grid = withAxes(thinned(across.names, pitch), thinned(names, cellHeight * gapOf(y)), frame, [
    Plot.rect(cells, {x1: c => c.x - 0.5, x2: c => c.x + 0.5, y1: c => c.y - 0.5, y2: c => c.y + 0.5, ...coloured, title: c => `${x.names?.[c.x]}; ${y.names?.[c.y]}: ${c.text}`}),
    Plot.text(cells.filter(c => cellHeight > lineHeight && widthOf(c.text) < cellWidth - 2), {x: "x", y: "y", text: "text", fill: {value: c => c.share > 0.5 ? "#000" : "#fff", scale: null}}),
  ], level ? 0 : across.left);

  const steps = Array.from({length: 48}, (_, i) => ({from: position.invert?.(i / 48), share: (i + 0.5) / 48}));
  const bar = withAxes(colour, null, {width, left: 30, right: 30, height: 10}, [Plot.rect(steps, {x1: "from", x2: colour.max, ...coloured})]);
  return {element: svg("g", {}, grid.element, lowered(grid.height, bar.element)), height: grid.height + bar.height};
}

/** The least between two ticks, in cells. @param {Axis} axis */
const gapOf = ({ticks}) => rangeOf(ticks.slice(1).map((tick, i) => tick.value - ticks[i].value))[0];

/** Keeps as many names as have a line's room. @param {Axis} axis @param {number} pitch @returns {Axis} */
const thinned = (axis, pitch) => ({...axis, ticks: axis.ticks.filter((_, i) => i % Math.ceil(lineHeight / pitch) === 0)});
