// A stage from above, as SVG: for print, for saving, and for browsers without WebGL.

/** @implements {View} */
class FlatView {
  camera = new THREE.OrthographicCamera();
  surface = html("div", {class: "surface"});
  controls = Object.assign(new THREE.OrbitControls(this.camera, this.surface), {
    enableRotate: false, minZoom: 0.02, mouseButtons: {LEFT: THREE.MOUSE.PAN}, touches: {ONE: THREE.TOUCH.PAN, TWO: THREE.TOUCH.DOLLY_PAN},
  });
  help = "Drag or use the arrow keys to move, and scroll, pinch or press + and − to zoom.";
  width = 0;
  height = 0;
  /** In the figure. */
  left = 50;
  top = 8;
  present = svg("g");
  /** What the figure was last drawn of. @type {{still?: Layer, from?: string}} */
  drawn = {};

  /** @param {Element} parent @param {Stage} stage @param {() => Layer} stillOf @param {(view: View) => void} resized */
  constructor(parent, stage, stillOf, resized) {
    const {extent, buildings, height, prisms: {grid}} = stage;
    const fills = (/** @type {string} */ low, /** @type {string} */ tall) => [svg("path", {d: low, fill: lowFill}), svg("path", {d: tall, fill: tallFill})];
    this.stage = stage;
    this.outlines = buildings.map(outlineOf);
    this.city = svg("g", {}, grid ? svg("g", {transform: grid.transform}, ...fills(grid.low, grid.tall)) : "",
      ...fills(this.outlines.filter((_, i) => buildings[i].height <= height).join(""), this.outlines.filter((_, i) => buildings[i].height > height).join("")));
    this.controls.maxZoom = (extent.east - extent.west) / 5;
    this.reset();
    const {controls, redraw} = figure(parent, {
      name: "city", title: stage.title, rows: stage.rows,
      draw: width => {
        if (width - this.left - 8 !== this.width) resized(this);
        return this.drawStill(stillOf(), width);
      },
    });
    this.redraw = redraw;
    this.element = /** @type {HTMLElement} */ (controls.closest("figure"));
    box(controls, "over").append(this.surface);
  }

  reset() {
    const {west, south, east, north} = this.stage.extent;
    this.camera.position.copy(this.controls.target.set((west + east) / 2, (south + north) / 2, 0)).setZ(1);
    this.camera.zoom = 1;
    this.camera.updateProjectionMatrix();
    this.controls.update();
  }

  unit() {
    return (this.camera.right - this.camera.left) / this.camera.zoom / this.width;
  }

  /** @param {Pixel} p in metres */
  project(p) {
    const {x, y} = this.controls.target, unit = this.unit();
    return {x: this.width / 2 + (p.x - x) / unit, y: this.height / 2 - (p.y - y) / unit};
  }

  /** @param {Pixel} pixel */
  under(pixel) {
    const {x, y} = this.controls.target, unit = this.unit();
    return {x: x + (pixel.x - this.width / 2) * unit, y: y - (pixel.y - this.height / 2) * unit, z: 0};
  }

  /** The tallest. @param {Pixel} pixel */
  buildingAt(pixel) {
    const {x, y} = this.under(pixel), spans = (/** @type {Pixel[]} */ ring) => ring.some(p => p.x <= x) && ring.some(p => p.x >= x);
    return this.stage.buildings.filter((b, i) => b.rings.some(spans) && ruler.isPointInPath(new Path2D(this.outlines[i]), x, y)).sort((a, b) => b.height - a.height)[0];
  }

  /** @param {Layer} still @param {Layer} now */
  draw(still, now) {
    if (still !== this.drawn.still || this.viewpoint() !== this.drawn.from) this.redraw();
    this.present.replaceChildren(...this.paths(now), ...textsOver(this, still, now));
  }

  viewpoint() {
    return [this.controls.target.x, this.controls.target.y, this.camera.zoom].join();
  }

  /** @param {Layer} still @param {number} whole the figure's width */
  drawStill(still, whole) {
    const {left, top, stage: {extent}} = this, width = this.width = whole - left - 8, height = this.height = viewHeight(whole) - axisDepth;
    const half = Math.max((extent.east - extent.west) / width, (extent.north - extent.south) / height) / 2;
    Object.assign(this.camera, {left: -half * width, right: half * width, top: half * height, bottom: -half * height}).updateProjectionMatrix();
    Object.assign(this.surface.style, {left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`});
    this.drawn = {still, from: this.viewpoint()};
    const low = this.under({x: 0, y: height}), high = this.under({x: width, y: 0}), origin = this.project({x: 0, y: 0}), zoom = 1 / this.unit();
    const x = linearScale(low.x, high.x, left, left + width), y = linearScale(low.y, high.y, top + height, top);
    const frame = {x: left, y: top, width, height}, keys = legend(stageKeys(this.stage), whole, y.from + axisDepth);
    const map = svg("svg", {...frame, class: "city"}, svg("rect", {width, height, fill: groundFill}),
      svg("g", {transform: `matrix(${zoom} 0 0 ${-zoom} ${origin.x} ${origin.y})`}, this.city,
        still.building ? svg("path", {d: outlineOf(still.building), fill: markedFill, "data-marked": ""}) : "", still.sheet ? sheetOf(still.sheet) : ""),
      ...this.paths(still), this.present);
    return drawing(whole, Math.ceil(y.from + axisDepth + keys.height), leftAxis(y, left, left, "y, north (m)"), bottomAxis(x, y.from, y.from, "x, east (m)"),
      map, svg("rect", {...frame, fill: "none", stroke: "#b9c0c8"}), keys.element);
  }

  /** @param {Layer} layer */
  paths({strokes, marks}) {
    const place = (/** @type {Vector} */ p) => (({x, y}) => point(x, y))(this.project(p));
    return [
      ...[...strokes].map(([style, lines]) => line(lines.map(points => `M${points.map(place).join(" ")}`).join(""), style)),
      ...[...marks].map(([{shape, style}, points]) => svg("path", {d: points.map(p => `M${place(p)}${shape}`).join(""), ...style})),
    ];
  }
}

/** In metres. @param {Building} building */
const outlineOf = building => building.rings.map(ring => `M${ring.map(p => point(p.x, p.y)).join(" ")}z`).join("");

/** @param {Sheet} sheet */
const sheetOf = ({extent: {west, south, east, north}, columns, rows, regions}) =>
  svg("g", {transform: `matrix(${(east - west) / columns} 0 0 ${(north - south) / rows} ${west} ${south})`, "data-sheet": ""},
    ...regions.map(({path, fill, opacity}) => svg("path", {d: path, fill, opacity})));
