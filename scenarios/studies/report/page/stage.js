// What the 3-D view and the map both show, in metres and apart from how either draws it.

/**
 * @typedef {{x: number, y: number, z: number}} Vector
 * @typedef {{x: number, y: number}} Pixel From a view's top left corner.
 * @typedef {{west: number, south: number, east: number, north: number}} Extent
 * @typedef {{drawn: {index: number, name: string, base?: number, height: number, rings: number[][]}[], count: number,
 *   grid: {low: string, tall: string, transform: string}|null}} Prisms
 * @typedef {{index: number, name: string, base: number, height: number, rings: Pixel[][]}} Building Outlines run anticlockwise, and their holes the other way.
 * @typedef {{shape: string, style: Attributes}} Look Of a sign, which has one size on the screen however far off it is.
 * @typedef {{at: Vector, label?: string, strong?: boolean, describe?: () => string[], choose?: () => void}} Sign Its description starts with its name.
 * @typedef {{kind: "panel"|"screen", at: Vector, width: number, height: number, normal?: Vector}} Solid Only the 3-D view draws these.
 * @typedef {{extent: Extent, columns: number, rows: number, z: number, regions: {path: string, fill: string, opacity: number}[]}} Sheet
 *   Cells at one height, with paths in cells from the south-west.
 * @typedef {{title: string, note: string, extent: Extent, points: Vector[], height: number, prisms: Prisms, buildings: Building[],
 *   still: () => Layer, now: (metresPerPixel: number) => Layer, keys: () => Key[], rows: () => Rows}} Stage
 *   The map opens on its extent and the 3-D view on its points, and both darken the buildings over `height`. What is in `now` is made again for each frame.
 */

/** Things to draw. Those that share a style, as one object, are drawn together. */
class Layer {
  /** @type {Map<Attributes, Vector[][]>} */
  strokes = new Map();
  /** @type {Map<Look, Vector[]>} */
  marks = new Map();
  /** Those that have a label or a description. @type {Sign[]} */
  signs = [];
  /** @type {Solid[]} */
  solids = [];
  /** @type {Sheet|undefined} */
  sheet;
  /** The one to pick out. @type {Building|undefined} */
  building;
  /** For the top left corner. @type {string[]} */
  captions = [];

  /** @param {Attributes} style @param {Vector[]} points */
  stroke(style, points) {
    const lines = this.strokes.get(style);
    if (lines) lines.push(points); else this.strokes.set(style, [points]);
  }

  /** @param {Look} look @param {Sign} sign */
  sign(look, sign) {
    const points = this.marks.get(look);
    if (points) points.push(sign.at); else this.marks.set(look, [sign.at]);
    if (sign.label || sign.describe) this.signs.push(sign);
  }

  /** A line down to the ground, which shows a height. @param {Vector} at */
  plumb(at) {
    this.stroke(plumbStyle, [at, {...at, z: 0}]);
  }

  /** @param {Attributes} style @param {Vector} from @param {Vector} direction @param {number} length @param {number} barb both in metres */
  arrow(style, from, direction, length, barb) {
    const along = vectorOf(direction).normalize(), tip = vectorOf(from).addScaledVector(along, length), neck = tip.clone().addScaledVector(along, -Math.min(barb, length));
    this.stroke(style, [from, tip]);
    for (const side of axesAcross(along)) this.stroke(style, [neck.clone().addScaledVector(side, barb / 2), tip, neck.clone().addScaledVector(side, -barb / 2)]);
  }

  /** A station or a surface, with the way that it faces. @param {Radio} radio @param {Vector} normal @param {number} unit metres in a pixel @param {{at: Vector, more?: () => string[]}} where */
  radio({name, kind, twoSided}, normal, unit, {at, more = () => []}) {
    this.plumb(at);
    for (const side of twoSided ? [1, -1] : [1]) this.arrow(facingStyle, at, vectorOf(normal).multiplyScalar(side), 34 * unit, 7 * unit);
    if (kind === "surface") this.solids.push({kind: "panel", at, width: 34 * unit, height: 34 * unit, normal});
    this.sign(bodyLooks[kind], {at, label: labelOf(name, at), describe: () => [name, `${kind}, ${describePlace(at)}`, describeFacing(normal), ...more()]});
  }
}

/** @typedef {{name: string, kind: "station"|"surface"|"blocker", twoSided: boolean}} Radio */

/** @type {Record<Radio["kind"], Look>} */
const bodyLooks = {
  station: {shape: shapes.station, style: {fill: ink, stroke: "#fff", "stroke-width": 1.5}},
  surface: {shape: "m0-6l6 6-6 6-6-6z", style: {fill: "#fff", stroke: ink, "stroke-width": 2}},
  blocker: {shape: shapes.square, style: {fill: "#8a5a2b", stroke: "#fff"}},
};
/** @type {Look} */
const chosenLook = {shape: shapes.ring, style: {fill: "none", stroke: ink, "stroke-width": 1.5, "data-chosen": ""}};
const lowFill = "#e2e5ea", tallFill = "#8791a0", markedFill = "#e5646c", groundFill = "#fafbfc";
const plumbStyle = {stroke: faint, "stroke-width": 1, opacity: 0.5, class: "aid"}, facingStyle = {stroke: ink, "stroke-width": 1.3, "data-facing": ""};

/** @param {Vector} p */
const vectorOf = p => new THREE.Vector3(p.x, p.y, p.z);

/** @param {number[]} position as files give it @returns {Vector} */
const positionOf = ([x, y, z]) => ({x, y, z});

/** Two unit vectors square to another, of which the first is level. @param {THREE.Vector3} along */
function axesAcross(along) {
  const level = along.x || along.y ? new THREE.Vector3(-along.y, along.x, 0).normalize() : new THREE.Vector3(0, 1, 0);
  return [level, along.clone().cross(level)];
}

/** @param {Look} look */
const lookSample = look => mark(look.shape, 0, 0, look.style);

/** @param {Attributes} style */
const arrowSample = style => line("M-10 0H10m-6-3l6 3-6 3", {stroke: style.stroke, "stroke-width": style["stroke-width"]});

/** @param {Radio[]} bodies @returns {Key[]} */
const bodyKeys = bodies => [...[...new Set(bodies.map(body => body.kind))].map(kind => /** @type {Key} */ ([kind, lookSample(bodyLooks[kind])])), ["facing", arrowSample(facingStyle)]];

/** @param {Prisms} prisms @returns {Building[]} */
const buildingsOf = prisms => prisms.drawn.map(prism => ({...prism, base: prism.base ?? 0, rings: prism.rings.map(steps => {
  const corners = [];
  for (let i = 0, x = 0, y = 0; i < steps.length; i += 2) corners.push({x: (x += steps[i]) / 10, y: (y += steps[i + 1]) / 10});
  return corners;
})}));

/** @param {Building} building */
const describeBuilding = ({name, base, height}) => [name || "building", `${number(height, 4)} m high${base ? `, from ${number(base, 4)} m up` : ""}`];

/** @param {Vector} p */
const describePlace = p => `${number(Number(p.z.toFixed(1)), 4)} m high, at x ${number(Math.round(p.x), 9)} m, y ${number(Math.round(p.y), 9)} m`;

/** @param {string} name @param {Vector} at */
const labelOf = (name, at) => `${shortened(name, 130)}, ${number(at.z, 2)} m`;

/** In the scenario's own angles. @param {Vector} normal */
function describeFacing({x, y, z}) {
  const degrees = (/** @type {number} */ radians) => `${number(Math.round(radians * 180 / Math.PI))}°`;
  return `faces azimuth ${degrees(Math.atan2(y, x))}, elevation ${degrees(Math.atan2(z, Math.hypot(x, y)))}`;
}

/** @param {Stage} stage @returns {Key[]} */
function stageKeys(stage) {
  const keys = stage.keys(), {buildings, height} = stage;
  if (buildings.some(b => b.height > height)) keys.push([`building over ${height} m`, patchSample(tallFill)]);
  if (buildings.some(b => b.height <= height)) keys.push([`building up to ${height} m`, patchSample(lowFill)]);
  return keys;
}

/** A view's captions and labels. @param {View} view @param {Layer} still @param {Layer} now */
const textsOver = (view, still, now) => [
  ...signLabels([...now.signs, ...still.signs], view),
  ...now.captions.map((text, i) => haloed(shortened(text, view.width - 60), 8, 16 + 15 * i)),
];

/**
 * Sets labels beside their signs, strong ones first and clear of the other labelled signs if they can be. It leaves out those for which there is no room.
 * @param {Sign[]} signs @param {View} view
 */
function signLabels(signs, view) {
  const {width, height} = view;
  /** @type {{x: number, y: number, length: number}[]} */
  const taken = [], named = signs.filter(sign => sign.label), places = named.flatMap(sign => view.project(sign.at) ?? []);
  return named.sort((a, b) => Number(!!b.strong) - Number(!!a.strong)).flatMap(({at, label = "", strong}) => {
    const p = view.project(at), text = shortened(label, 0.8 * width), length = widthOf(text) * (strong ? 1.08 : 1);
    if (!p || p.x < 0 || p.x > width || p.y < 0 || p.y > height) return [];
    const [outward, inward] = p.x < width / 2 ? [-12 - length, 12] : [12, -12 - length]; // beams mostly run inward
    const spots = [[outward, -10], [outward, 20], [inward, 22], [inward, -10], [-length / 2, -24], [-length / 2, 34]]
      .map(([dx, dy], i) => ({x: i < 4 ? p.x + dx : clamp(p.x + dx, 2, width - length - 2), y: p.y + dy, length}))
      .filter(({x, y}) => x > 0 && x + length < width && y > 12 && y < height - 3 && !taken.some(t => Math.abs(t.y - y) < 14 && x < t.x + t.length + 4 && t.x < x + length + 4));
    const spot = spots.find(({x, y}) => !places.some(q => q.x > x - 6 && q.x < x + length + 6 && q.y > y - 16 && q.y < y + 6)) ?? spots[0];
    if (!spot) return [];
    taken.push(spot);
    return [haloed(text, spot.x, spot.y, {"font-weight": strong ? "bold" : undefined})];
  });
}
