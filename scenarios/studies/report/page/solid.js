// A stage in three dimensions. It is drawn only when something has changed.

/** @implements {View} */
class SolidView {
  camera = Object.assign(new THREE.PerspectiveCamera(32), {up: new THREE.Vector3(0, 0, 1)});
  surface = html("div", {class: "surface"});
  controls = Object.assign(new THREE.OrbitControls(this.camera, this.surface), {screenSpacePanning: false, maxPolarAngle: 0.499 * Math.PI, minDistance: 3, keyRotateSpeed: 6});
  help = "Drag to turn, drag with Shift or two fingers to move, and scroll or pinch to zoom. The arrow keys move, or turn with Shift, and + and − zoom.";
  width = 0;
  height = 0;
  scene = new THREE.Scene();
  layers = {still: new LayerMeshes(), now: new LayerMeshes()};
  /** The labels and the legend, which lie over the canvas. */
  labels = svg("g");
  /** @type {Layer|undefined} */
  still;

  /** @param {Element} parent @param {Stage} stage @param {WebGL2RenderingContext} context @param {(view: View) => void} resized */
  constructor(parent, stage, context, resized) {
    const {west, south, east, north} = stage.extent, [low, tall] = [lowFill, tallFill].map(fill => new THREE.Color(fill));
    this.stage = stage;
    this.canvas = /** @type {HTMLCanvasElement} */ (context.canvas);
    this.renderer = new THREE.WebGLRenderer({canvas: this.canvas, context});
    this.renderer.setClearColor(groundFill);
    this.city = new CityMesh(stage.buildings, building => building.height > stage.height ? tall : low, 1);
    this.city.faces.geometry.computeBoundingSphere();
    const side = Math.max(east - west, north - south, rangeOf(stage.points.map(p => p.z))[1]), town = this.city.faces.geometry.boundingSphere;
    this.reach = 2 * Math.max(side, town && stage.buildings.length ? town.radius + Math.hypot(town.center.x - west, town.center.y - south) : 0);
    this.controls.maxDistance = 4 * this.reach;
    this.pitch = Plot.tickStep(0, side, 8);
    const sun = new THREE.DirectionalLight("#fff", 1.15), sky = new THREE.HemisphereLight("#fff", "#b9c0cc", 2.25);
    sun.position.set(0.3, -0.6, 0.75);
    sky.position.set(0, 0, 1);
    this.scene.add(sun, sky, groundGrid(stage.extent, this.pitch), this.city, this.layers.still, this.layers.now);

    this.frame = html("div");
    this.element = html("figure", {class: "card", "data-figure": "city-3d"},
      html("figcaption", {}, html("h3", {}, stage.title),
        button("PNG", () => this.save(), {"aria-label": `Save as PNG: ${stage.title}`, "data-save": "png"}), csvButton("city", stage.title, stage.rows)),
      html("div", {class: "solid"}, this.canvas, this.frame, this.surface));
    parent.append(this.element);
    new ResizeObserver(() => setTimeout(() => { // drawing changes the height, which an observer must not do
      if (!this.frame.clientWidth || this.frame.clientWidth === this.width) return;
      this.resize(this.frame.clientWidth);
      resized(this);
    })).observe(this.frame);
  }

  /** @param {number} width */
  resize(width) {
    const first = !this.width;
    [this.width, this.height, this.still] = [width, viewHeight(width), undefined];
    this.renderer.setDrawingBufferSize(width, this.height, Math.min(2, devicePixelRatio));
    for (const {style} of [this.canvas, this.surface]) Object.assign(style, {width: `${width}px`, height: `${this.height}px`});
    this.camera.aspect = width / this.height;
    if (first) this.reset();
  }

  /** Looks from the south, and from just far enough to hold the stage. */
  reset() {
    const {extent, points} = this.stage, back = new THREE.Vector3(-0.2, -0.8, 0.56).normalize(), [right, up] = axesAcross(back);
    const held = points.flatMap(p => [vectorOf(p), vectorOf(p).setZ(0)]), target = this.controls.target.set(0, 0, 0);
    for (const axis of [right, up, back]) target.addScaledVector(axis, sum(rangeOf(held.map(p => p.dot(axis)))) / 2);
    const slope = 0.8 * Math.tan(this.camera.fov * Math.PI / 360); // leaves a margin for labels
    const needed = held.map(p => p.sub(target).dot(back) + Math.max(Math.abs(p.dot(right)) / this.camera.aspect, Math.abs(p.dot(up))) / slope);
    const distance = Math.max(rangeOf(needed)[1], extent.east - extent.west);
    this.camera.position.copy(target).addScaledVector(back, distance);
    this.controls.update();
  }

  /** At the point that the camera turns about. */
  unit() {
    return 2 * this.controls.getDistance() * Math.tan(this.camera.fov * Math.PI / 360) / this.height;
  }

  /** @param {Vector} p */
  project(p) {
    const {x, y, z} = vectorOf(p).project(this.camera);
    return Math.abs(z) > 1 ? undefined : {x: this.width * (1 + x) / 2, y: this.height * (1 - y) / 2};
  }

  /** @param {Pixel} pixel */
  rayThrough({x, y}) {
    const ray = new THREE.Raycaster();
    ray.setFromCamera(new THREE.Vector2(2 * x / this.width - 1, 1 - 2 * y / this.height), this.camera);
    return ray;
  }

  /** The nearest. @param {Pixel} pixel */
  buildingAt(pixel) {
    return this.city.buildingOn(this.rayThrough(pixel));
  }

  /** The point of a building or of the ground that shows there. @param {Pixel} pixel */
  under(pixel) {
    const caster = this.rayThrough(pixel), {ray} = caster, distance = -ray.origin.z / ray.direction.z;
    return caster.intersectObject(this.city.faces)[0]?.point ?? (distance > 0 && distance < this.camera.far ? ray.at(distance, new THREE.Vector3()) : undefined);
  }

  /** @param {Layer} still @param {Layer} now */
  draw(still, now) {
    const {camera, layers, width, height} = this, distance = this.controls.getDistance();
    if (still !== this.still) {
      const keys = legend(stageKeys(this.stage), width, height + 8), over = drawing(width, height + 8 + keys.height, svg("svg", {width, height}, this.labels), keys.element);
      over.firstElementChild?.setAttribute("y", String(height)); // its white stays off the canvas
      this.frame.replaceChildren(over);
      layers.still.show(this.still = still, 1);
    }
    layers.now.show(now, 1e6);
    for (const meshes of Object.values(layers)) meshes.scaleDashes(this.unit());
    Object.assign(camera, {near: distance / 30, far: distance + 2 * this.reach}).updateProjectionMatrix();
    this.renderer.render(this.scene, camera);
    const turn = this.controls.getAzimuthalAngle();
    this.labels.replaceChildren(...textsOver(this, still, now), haloed(`grid ${number(this.pitch)} m`, 8, height - 8, {fill: faint}),
      svg("g", {transform: `translate(${width - 28} 28)`, "data-north": ""}, svg("path", {d: "M0-9L5 9 0 5-5 9z", fill: faint, transform: `rotate(${Math.round(turn * 180 / Math.PI)})`}),
        haloed("N", 17 * Math.sin(turn), 4 - 17 * Math.cos(turn), {"text-anchor": "middle", fill: faint})));
  }

  /** Saves the view with its labels and its legend, at three times its size. */
  async save() {
    const scale = 3, over = new Image();
    over.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(this.frame.children[0]))}`;
    await over.decode();
    const picture = html("canvas", {width: scale * over.width, height: scale * over.height}), pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
    for (const ratio of [scale, this.renderer.getPixelRatio()]) {
      this.renderer.setDrawingBufferSize(this.width, this.height, ratio);
      this.renderer.render(this.scene, this.camera);
      if (ratio === scale) pen.drawImage(this.canvas, 0, 0);
    }
    pen.drawImage(over, 0, 0, picture.width, picture.height);
    picture.toBlob(blob => blob && download("city-3d.png", "image/png", blob));
  }
}

/** Lines on the ground at round coordinates, over an extent. @param {Extent} extent @param {number} pitch */
function groundGrid({west, south, east, north}, pitch) {
  const steps = (/** @type {number} */ low, /** @type {number} */ high) =>
    Array.from({length: Math.ceil(high / pitch) - Math.floor(low / pitch) + 1}, (_, i) => pitch * (Math.floor(low / pitch) + i));
  const xs = steps(west, east), ys = steps(south, north);
  const ends = [...xs.flatMap(x => [x, ys[0], 0, x, ys[ys.length - 1], 0]), ...ys.flatMap(y => [xs[0], y, 0, xs[xs.length - 1], y, 0])];
  return new THREE.LineSegments(new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(new Float32Array(ends), 3)),
    new THREE.LineBasicMaterial({color: "#d5dae0", depthWrite: false}));
}
