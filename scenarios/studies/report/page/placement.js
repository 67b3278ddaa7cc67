// The page of a search for places: its candidates, and what each reported layout leaves uncovered.

/**
 * @typedef {{height_m: number, area_m: Extent, covered_fraction: number, routes: {route: string, best_fraction: number}[],
 *   columns: number, rows: number, best: string[], uncovered: string}} CoverageSlice
 * @typedef {{name: string, radios: Fixture[], slices: CoverageSlice[]}} PlacedLayout
 * @typedef {{name: string, layout: number, nodes: {name: string, position: number[]}[]}} Candidate Its layout is -1 unless it is one of those reported.
 * @typedef {{extent: Extent, height: number, buildings: Prisms, airspace: number[][], layouts: PlacedLayout[], chosen: number,
 *   candidates: Candidate[], reported: string[][], tried: string[][]}} Placement
 */

const airspaceStyle = {stroke: faint, "stroke-width": 1, "stroke-dasharray": "5 4"};
const uncoveredPaint = {fill: alarm, opacity: 0.75}, coveredOpacity = 0.3;
/** @type {Record<string, Look>} */
const candidateLooks = {
  reported: {shape: shapes.drone, style: {fill: "#7b2fbe", stroke: "#fff"}},
  other: {shape: shapes.dot, style: {fill: "#fff", stroke: "#7b2fbe", "stroke-width": 1.5}},
};

/** @param {Element} main @param {Placement} placement */
function showPlacement(main, placement) {
  const {extent, layouts, candidates, airspace} = placement, pair = box(main, "pair");
  const heights = [...new Set(layouts.flatMap(layout => layout.slices.map(slice => slice.height_m)))], lowestFirst = heights.toSorted((a, b) => a - b);
  const layout = () => layouts[layoutMenu.selectedIndex], slice = () => layout().slices.find(s => s.height_m === lowestFirst[heightMenu.selectedIndex]);
  let picked = candidates.findIndex(candidate => candidate.layout === placement.chosen);
  const pick = (/** @type {number} */ index) => {
    picked = index;
    if (candidates[index].layout >= 0) layoutMenu.selectedIndex = candidates[index].layout;
    views.reveal(positionOf(candidates[index].nodes[0].position));
    views.renew();
  };
  const views = new Views(pair, {
    title: "Candidates and coverage", extent, height: placement.height, prisms: placement.buildings, buildings: buildingsOf(placement.buildings),
    points: [...boxEdges(airspace).flat(), ...candidates.flatMap(c => c.nodes.map(node => positionOf(node.position))), ...layouts[0].radios.flatMap(radio => rowsOf(radio.path))],
    note: "Coverage is by link budgets with ideal pointing, and its shares are of the open air at that height.",
    still: () => candidatesLayer(placement, layout(), slice(), picked, pick), now: unit => layoutLayer(layout(), slice(), unit), keys: () => placementKeys(layout(), slice()),
    rows: () => [["layout", "height_m", "route", "best_fraction"], ...layouts.flatMap(({name, slices}) => slices.flatMap(s =>
      [...s.routes.map(route => [name, s.height_m, route.route, route.best_fraction]), [name, s.height_m, null, 1 - s.covered_fraction]]))],
  });
  const layoutMenu = menu(views.controls, "Layout", layouts.map(l => l.name), () => pick(candidates.findIndex(c => c.layout === layoutMenu.selectedIndex)), placement.chosen);
  const heightMenu = menu(views.controls, "Height", lowestFirst.map(height => `${height} m`), () => views.renew(), lowestFirst.indexOf(heights[0]));

  const tables = box(pair, "stack");
  placementTable(tables, "layouts", "The reported layouts", placement.reported,
    "Means [95% intervals] on seeds that the search didn't see. A star marks a clear difference. Covered is the terminals' time in which some route would do, by link budgets.");
  placementTable(tables, "uncovered", "What stays uncovered", [["layout", ...lowestFirst.map(height => `at ${height} m`)], ...layouts.map(({name, slices}) =>
    [name, ...lowestFirst.map(height => uncoveredShare(slices.find(s => s.height_m === height)))])],
    "The share of the mapped open air that no route reaches. It differs from the share of time, as terminals don't fill their box evenly.");
  placementTable(tables, "candidates", "All that the search flew", placement.tried.map(([name, ...cells], row) => [row ? button(name, () => pick(row - 1)) : name, ...cells]),
    "These means are of the search's own seeds, which chose the layout and so flatter it.");
}

/** @param {Element} parent @param {string} name @param {string} title @param {Child[][]} rows with their header @param {string} note */
function placementTable(parent, name, title, rows, note) {
  parent.append(html("figure", {class: "card", "data-figure": name}, html("figcaption", {}, html("h3", {}, title)),
    html("div", {class: "scroll whole", tabindex: 0}, html("table", {}, ...rows.map((row, i) => tableRow(i ? "td" : "th", row)))), html("p", {class: "note"}, note)));
}

/** One that is neither none nor all never reads as either. @param {number} share */
const areaShare = share => share > 0.999 && share < 1 ? "over 99.9%" : `${number(100 * share, share < 0.1 ? 2 : 3)}%`;

/** @param {CoverageSlice|undefined} slice */
const uncoveredShare = slice => slice ? areaShare(1 - slice.covered_fraction) : "indoors";

/** @param {number[][]} corners the least and the greatest */
function boxEdges([low, high]) {
  const ring = (/** @type {number} */ z) => [[low, low], [high, low], [high, high], [low, high], [low, low]].map(([a, b]) => ({x: a[0], y: b[1], z}));
  return [ring(low[2]), ring(high[2]), ...ring(low[2]).slice(1).map(p => [p, {...p, z: high[2]}])];
}

/** @param {Placement} placement @param {PlacedLayout} layout @param {CoverageSlice|undefined} slice @param {number} picked @param {(candidate: number) => void} pick */
function candidatesLayer({candidates, tried, airspace}, layout, slice, picked, pick) {
  const layer = new Layer();
  for (const points of boxEdges(airspace)) layer.stroke(airspaceStyle, points);
  layer.sheet = slice && {
    extent: slice.area_m, columns: slice.columns, rows: slice.rows, z: slice.height_m,
    regions: [...slice.best.map((path, route) => ({path, fill: colourOf(route), opacity: coveredOpacity})), {path: slice.uncovered, ...uncoveredPaint}],
  };
  candidates.forEach(({name, nodes, layout: reported}, i) => nodes.forEach(node => {
    const at = positionOf(node.position), named = nodes.length > 1 ? `${name}: ${node.name}` : name;
    if (i === picked) layer.sign(chosenLook, {at});
    if (name === layout.name) return; // its radios stand there
    layer.plumb(at);
    layer.sign(candidateLooks[reported < 0 ? "other" : "reported"], {
      at, label: reported >= 0 || i === picked ? named : undefined, strong: i === picked, choose: () => pick(i),
      describe: () => [named, describePlace(at), `on ${counted(Number(tried[i + 1][1]), "seed")} of the search's:`, ...[2, 3, 4].map(column => `${tried[0][column]}: ${tried[i + 1][column]}`)],
    });
  }));
  return layer;
}

/** @param {PlacedLayout} layout @param {CoverageSlice|undefined} slice @param {number} unit */
function layoutLayer(layout, slice, unit) {
  const layer = new Layer();
  layer.captions.push(slice ? `${layout.name}: ${uncoveredShare(slice)} uncovered at ${slice.height_m} m` : layout.name);
  for (const radio of layout.radios) {
    const [at] = rowsOf(radio.path), [facing] = rowsOf(radio.facing ?? radio.path);
    layer.radio(radio, facing, unit, {at});
  }
  return layer;
}

/** @param {PlacedLayout} layout @param {CoverageSlice|undefined} slice @returns {Key[]} */
function placementKeys(layout, slice) {
  const patch = (/** @type {string} */ colour, /** @type {number} */ opacity) => fill(patchSample(colour), {opacity}, []);
  /** @type {Key[]} */
  const keys = (slice?.routes ?? []).flatMap(({route, best_fraction: share}, i) => share ? [[`${route} is best: ${areaShare(share)}`, patch(colourOf(i), coveredOpacity)]] : []);
  if (slice) keys.push([`uncovered: ${uncoveredShare(slice)}`, patch(uncoveredPaint.fill, uncoveredPaint.opacity)]);
  return [...keys, ...bodyKeys(layout.radios), ["another reported place", lookSample(candidateLooks.reported)], ["candidate", lookSample(candidateLooks.other)],
    ["where terminals may be", lineSample(airspaceStyle)]];
}
