// A stage as three.js objects. All that shares a style is one draw call, so their number doesn't grow with the drones or the buildings.

/** Buildings as one mesh, with their edges. */
class CityMesh extends THREE.Group {
  /** Where each building's triangles begin. @type {{building: Building, first: number}[]} */
  parts = [];

  /** @param {Building[]} buildings @param {(building: Building) => THREE.Color} colourFor @param {number} offset of depth: of two that coincide, the less shows */
  constructor(buildings, colourFor, offset) {
    super();
    /** @type {Record<string, number[]>} */
    const {positions, tints, faces, edges} = {positions: [], tints: [], faces: [], edges: []};
    for (const building of buildings) {
      const {r, g, b} = colourFor(building);
      this.parts.push({building, first: faces.length / 3});
      for (const [outline, ...holes] of polygonsOf(building)) {
        const roof = positions.length / 3 + 1; // each corner is its foot and then its top
        for (const ring of [outline, ...holes]) {
          const start = positions.length / 3;
          ring.forEach(({x, y}, i) => {
            const here = start + 2 * i, next = start + 2 * ((i + 1) % ring.length);
            positions.push(x, y, building.base, x, y, building.height);
            tints.push(0.8 * r, 0.8 * g, 0.8 * b, r, g, b);
            faces.push(here, next, next + 1, here, next + 1, here + 1);
            edges.push(here, here + 1, here + 1, next + 1);
          });
        }
        for (const corner of THREE.ShapeUtils.triangulateShape(outline, holes).flat()) faces.push(roof + 2 * corner);
      }
    }
    const corners = new THREE.BufferAttribute(new Float32Array(positions), 3), geometryOf = (/** @type {number[]} */ index) => new THREE.BufferGeometry().setAttribute("position", corners).setIndex(index);
    this.faces = new THREE.Mesh(geometryOf(faces).setAttribute("color", new THREE.BufferAttribute(new Float32Array(tints), 3)), new THREE.MeshLambertMaterial({
      vertexColors: true, flatShading: true, side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: offset, polygonOffsetUnits: offset,
    }));
    this.edges = new THREE.LineSegments(geometryOf(edges), new THREE.LineBasicMaterial({color: ink, transparent: true, opacity: 0.22, depthWrite: false}));
    this.add(this.faces, this.edges);
  }

  /** @param {THREE.Raycaster} ray */
  buildingOn(ray) {
    const face = ray.intersectObject(this.faces)[0]?.faceIndex;
    return typeof face === "number" ? this.parts[indexAt(this.parts, face, part => part.first)].building : undefined;
  }
}

/** Each outline with its holes, without the corners that rounding has joined. @param {Building} building */
function polygonsOf(building) {
  /** @type {THREE.Vector2[][][]} */
  const polygons = [];
  for (const corners of building.rings) {
    const ring = corners.map(p => new THREE.Vector2(p.x, p.y)).filter((p, i, all) => !p.equals(all[(i + 1) % all.length]));
    if (ring.length < 3) continue;
    if (THREE.ShapeUtils.isClockWise(ring)) polygons.at(-1)?.push(ring); else polygons.push([ring]);
  }
  return polygons;
}

/** A twin that shows faintly where buildings hide an object. @template {THREE.Mesh|THREE.Points} T @param {T} object @returns {T} */
function ghostOf(object, opacity = 0.3) {
  const ghost = /** @type {T} */ (object.clone()), material = /** @type {THREE.MeshBasicMaterial} */ (object.material).clone();
  ghost.material = Object.assign(material, {transparent: true, opacity: opacity * material.opacity, depthFunc: THREE.GreaterDepth, depthWrite: false});
  return ghost;
}

/** Frees what some objects hold on the graphics card. @param {THREE.Object3D} root */
function discard(root) {
  root.removeFromParent().traverse(object => {
    const {geometry, material} = /** @type {Partial<THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>>} */ (object);
    [geometry, material, material?.map].forEach(held => held?.dispose());
    if (object instanceof THREE.InstancedMesh) object.dispose();
  });
}

/** Lines of one style, as wide on the screen as in the map. */
class StrokeBatch extends THREE.Group {
  /** @param {Attributes} style @param {number} room for segments */
  constructor(style, room) {
    super();
    const [dashSize, gapSize] = String(style["stroke-dasharray"] ?? "0 0").split(" ").map(Number), linewidth = Number(style["stroke-width"]);
    const material = new THREE.LineMaterial({
      color: String(style.stroke), linewidth, opacity: Number(style.opacity ?? 1), transparent: true, depthWrite: false, dashed: dashSize > 0, dashSize, gapSize,
    });
    const lines = new THREE.LineSegments2(new THREE.LineSegmentsGeometry().setPositions(new Float32Array(6 * room)), material).computeLineDistances();
    this.room = room;
    this.twins = linewidth >= 2 ? [lines, ghostOf(lines)] : [lines];
    this.add(...this.twins);
  }

  /** @param {Vector[][]} lines */
  fill(lines) {
    const {geometry} = this.twins[0];
    const [ends, distances] = ["instanceStart", "instanceDistanceStart"].map(name => /** @type {import("three").InterleavedBufferAttribute} */ (geometry.getAttribute(name)).data);
    let count = 0;
    for (const points of lines) {
      for (let i = 1, distance = 0; i < points.length; i++, count++) {
        const a = points[i - 1], b = points[i];
        ends.array.set([a.x, a.y, a.z, b.x, b.y, b.z], 6 * count);
        distances.array[2 * count] = distance;
        distances.array[2 * count + 1] = distance += Math.hypot(b.x - a.x, b.y - a.y, b.z - a.z);
      }
    }
    geometry.instanceCount = count;
    ends.needsUpdate = distances.needsUpdate = true;
  }
}

/** Signs of one look, as points with the map's shape painted on them. */
class MarkBatch extends THREE.Group {
  /** @param {Look} look @param {number} room */
  constructor({shape, style}, room) {
    super();
    const size = shape === shapes.speck ? 8 : 24, sharpness = 4, path = new Path2D(`M${size / 2} ${size / 2}${shape}`);
    const map = paintedTexture(sharpness * size, sharpness * size, pen => {
      pen.scale(sharpness, sharpness);
      Object.assign(pen, {fillStyle: style.fill, strokeStyle: style.stroke, lineWidth: style["stroke-width"] ?? 1});
      if (style.fill && style.fill !== "none") pen.fill(path);
      if (style.stroke) pen.stroke(path);
    });
    this.room = room;
    this.geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(new Float32Array(3 * room), 3));
    const points = new THREE.Points(this.geometry, new THREE.PointsMaterial({
      map, size, sizeAttenuation: false, opacity: Number(style.opacity ?? 1), transparent: true, depthWrite: false,
    }));
    this.add(points, ghostOf(points, 0.45));
  }

  /** @param {Vector[]} points */
  fill(points) {
    const positions = this.geometry.getAttribute("position");
    points.forEach(({x, y, z}, i) => positions.setXYZ(i, x, y, z));
    positions.needsUpdate = true;
    this.geometry.setDrawRange(0, points.length);
  }
}

/** @param {number} width @param {number} height @param {(pen: CanvasRenderingContext2D) => void} paint */
function paintedTexture(width, height, paint) {
  const canvas = html("canvas", {width, height});
  paint(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", {willReadFrequently: true})));
  return Object.assign(new THREE.CanvasTexture(canvas), {colorSpace: THREE.SRGBColorSpace});
}

/** Solids of one kind. A blocker's screen turns to face each ray, so it is drawn as the cylinder that it sweeps. */
class SolidBatch extends THREE.Group {
  /** @param {Solid["kind"]} kind @param {number} room */
  constructor(kind, room) {
    super();
    const geometry = kind === "panel" ? new THREE.PlaneGeometry() : new THREE.CylinderGeometry(0.5, 0.5, 1, 16);
    const paint = kind === "panel" ? {color: "#3d6f9e", transparent: true, opacity: 0.6, depthWrite: false} : {color: String(bodyLooks.blocker.style.fill), transparent: true, opacity: 0.75, depthWrite: false};
    this.room = room;
    this.mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial({...paint, side: THREE.DoubleSide}), room);
    this.add(this.mesh);
  }

  /** @param {Solid[]} solids */
  fill(solids) {
    const {matrix} = new THREE.Object3D();
    solids.forEach(({at, width, height, normal = {x: 1, y: 0, z: 0}}, i) => {
      const ahead = vectorOf(normal).normalize(), [across, up] = axesAcross(ahead);
      this.mesh.setMatrixAt(i, matrix.makeBasis(across.multiplyScalar(width), up.multiplyScalar(height), ahead.multiplyScalar(width)).setPosition(at.x, at.y, at.z));
    });
    this.mesh.count = solids.length;
    this.mesh.instanceMatrix.needsUpdate = true;
  }
}

/** Draws one layer after another, in batches that it keeps from frame to frame. */
class LayerMeshes extends THREE.Group {
  /** @type {Map<string, THREE.Group & {room: number}>} */
  batches = new Map();
  /** @type {THREE.Object3D[]} */
  once = [];

  /** @param {Layer} layer @param {number} order in which its first batch is drawn */
  show({strokes, marks, solids, sheet, building}, order) {
    this.batches.forEach(batch => batch.visible = false);
    /** @template {THREE.Group & {room: number}} B @param {object|string} style @param {number} count @param {(room: number) => B} make */
    const batchOf = (style, count, make) => {
      let key = JSON.stringify(style);
      while (this.batches.get(key)?.visible) key += "+"; // two styles of a layer may be alike
      let batch = /** @type {B|undefined} */ (this.batches.get(key));
      if (!batch || batch.room < count) {
        if (batch) discard(batch);
        this.batches.set(key, batch = make(Math.ceil(1.5 * count) + 8));
        batch.traverse(object => object.frustumCulled = false); // its bounds change with each frame
        this.add(batch);
      }
      return Object.assign(batch, {visible: true, renderOrder: order++});
    };
    for (const kind of new Set(solids.map(solid => solid.kind))) batchOf(kind, solids.length, room => new SolidBatch(kind, room)).fill(solids.filter(solid => solid.kind === kind));
    for (const [style, lines] of strokes) batchOf(style, sum(lines.map(points => points.length - 1)), room => new StrokeBatch(style, room)).fill(lines);
    for (const [look, points] of marks) batchOf(look, points.length, room => new MarkBatch(look, room)).fill(points);
    this.once.forEach(discard);
    this.once = [...sheet ? [sheetMesh(sheet)] : [], ...building ? [markedMesh(building)] : []];
    this.once.forEach(object => this.add(object));
  }

  /** Keeps dashes as long on the screen as in the map. @param {number} unit metres in a pixel */
  scaleDashes(unit) {
    for (const batch of this.batches.values()) {
      if (batch instanceof StrokeBatch) batch.twins.forEach(lines => lines.material.dashScale = 1 / unit);
    }
  }
}

/** @param {Building} building */
function markedMesh(building) {
  const mesh = new CityMesh([building], () => new THREE.Color(markedFill), 0.5);
  return mesh.add(ghostOf(mesh.faces, 0.2));
}

/** @param {Sheet} sheet */
function sheetMesh({extent: {west, south, east, north}, columns, rows, z, regions}) {
  const sharpness = 6, map = paintedTexture(sharpness * columns, sharpness * rows, pen => {
    pen.setTransform(sharpness, 0, 0, -sharpness, 0, sharpness * rows);
    for (const {path, fill, opacity} of regions) Object.assign(pen, {fillStyle: fill, globalAlpha: opacity}).fill(new Path2D(path));
  });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(east - west, north - south), new THREE.MeshBasicMaterial({map, transparent: true, depthWrite: false, side: THREE.DoubleSide}));
  mesh.position.set((west + east) / 2, (south + north) / 2, z);
  return mesh;
}
