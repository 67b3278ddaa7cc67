// The card that shows a stage in three dimensions or from above, and what the pointer and the keys do in either.

/**
 * @typedef {{element: HTMLElement, surface: HTMLElement, controls: THREE.OrbitControls, help: string, width: number, height: number, reset(): void,
 *   unit(): number, project(p: Vector): Pixel|undefined, under(pixel: Pixel): Vector|undefined, buildingAt(pixel: Pixel): Building|undefined,
 *   draw(still: Layer, now: Layer): void}} View
 *   Its surface takes the pointer and the keys, and is never replaced. Its unit is the metres in a pixel.
 */

/** @param {number} width */
const viewHeight = width => Math.round(clamp(0.72 * width, 300, 600));

/** Makes a point the one that a view turns about. @param {View} view @param {Vector} at */
function centre({controls}, at) {
  controls.object.position.add(vectorOf(at).sub(controls.target));
  controls.target.copy(at);
  controls.update();
  controls.object.updateMatrixWorld();
}

class Views {
  /** @type {Layer|undefined} */
  stillLayer;
  nowLayer = new Layer();
  waiting = false;
  /** What the view keeps in its middle. @type {(() => Vector)|undefined} */
  followed;
  /** Where the pointer is, with the building there, or else which sign the keys have reached. @type {{pixel?: Pixel, building?: Building, sign?: number}} */
  pointed = {};
  tip = html("div", {class: "tip", role: "status"});
  /** A ring round the sign that the keys have reached. */
  reached = html("div", {class: "reached", hidden: ""});
  help = html("span", {class: "help"});

  /** @param {Element} parent @param {Stage} stage */
  constructor(parent, stage) {
    const card = box(parent, "card views"), {drawn, count, grid} = stage.prisms;
    const context = html("canvas").getContext("webgl2", {antialias: true}), resized = () => this.request();
    this.stage = stage;
    /** For a page's own controls too. */
    this.controls = box(card, "controls");
    const solid = context && new SolidView(card, stage, context, resized), flat = new FlatView(card, stage, () => this.still(), resized);
    this.views = solid ? [solid, flat] : [flat];
    this.tabs = solid ? [button("3-D", () => this.show(solid)), button("Map", () => this.show(flat))] : [];
    /** @type {View} */
    this.view = this.views[0];
    this.controls.append(solid ? html("span", {class: "joined"}, ...this.tabs) : "", html("span", {class: "joined"},
      button("+", () => this.zoom(1.5), {"aria-label": "Closer"}), button("−", () => this.zoom(1 / 1.5), {"aria-label": "Further off"}), button("Reset", () => this.reset())));
    const omitted = drawn.length === count ? "" : ` Of ${counted(count, "building")}, the ${drawn.length.toLocaleString("en-GB")} ` +
      (grid ? "tallest here are drawn whole, and the map has the others on a grid." : "nearest are drawn.");
    card.append(html("p", {class: "note"}, stage.note, omitted, solid ? " " : " The 3-D view needs WebGL 2, which this browser lacks. ", this.help));
    for (const view of this.views) this.listenTo(view);
    context?.canvas.addEventListener("webglcontextlost", () => this.show(flat));
    context?.canvas.addEventListener("webglcontextrestored", resized);
    addEventListener("beforeprint", () => this.draw(flat));
    this.show(this.view);
  }

  still() {
    return this.stillLayer ??= this.stage.still();
  }

  /** Draws again, with the still layer. */
  renew() {
    this.stillLayer = undefined;
    this.request();
  }

  /** Draws again, once for all that changes in one event. */
  request() {
    if (!this.waiting) queueMicrotask(() => {
      this.draw(this.view);
      this.waiting = false;
      this.describe();
    });
    this.waiting = true;
  }

  /** @param {View} view */
  draw(view) {
    const {controls} = view, {extent} = this.stage;
    if (!view.width) return;
    controls.enablePan = !this.followed;
    if (this.followed) centre(view, this.followed());
    const largest = Math.max(extent.east - extent.west, extent.north - extent.south) / 250; // from far off, panels and arrows shrink with the rest
    view.draw(this.still(), this.nowLayer = this.stage.now(Math.min(view.unit(), largest)));
  }

  /** Moves to a point if it is out of view. @param {Vector} at */
  reveal(at) {
    const {view} = this, p = view.project(at);
    if (view.width && !(p && p.x >= 0 && p.x <= view.width && p.y >= 0 && p.y <= view.height)) centre(view, at);
  }

  /** @param {View} view */
  show(view) {
    [this.view, this.pointed] = [view, {}];
    this.views.forEach(other => other.element.classList.toggle("away", other !== view));
    this.tabs.forEach((tab, i) => tab.ariaPressed = String(this.views[i] === view));
    view.surface.append(this.reached, this.tip);
    this.help.textContent = `${view.help} Double-click to close in. Point at anything for its name and height, or step through with N and P.`;
    this.request();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.view.controls.dollyIn(1 / factor);
  }

  reset() {
    this.follow(undefined);
    this.view.reset();
  }

  /** Adds a button that keeps something in the middle of the view. @param {string} text @param {() => Vector} place */
  offerToFollow(text, place) {
    this.follower = button(text, () => this.follow(this.followed ? undefined : place), {"aria-pressed": "false", name: "follow"});
    this.controls.append(this.follower);
  }

  /** @param {(() => Vector)|undefined} place */
  follow(place) {
    this.followed = place;
    if (this.follower) this.follower.ariaPressed = String(!!place);
    this.request();
  }

  /** @param {View} view */
  listenTo(view) {
    const {surface, controls} = view, pixelOf = (/** @type {MouseEvent} */ event) => {
      const corner = surface.getBoundingClientRect();
      return {x: event.clientX - corner.left, y: event.clientY - corner.top};
    };
    /** A press that may yet be a click. What it is on is settled at once, as that may be moving. @type {{pixel: Pixel, sign?: Sign}|undefined} */
    let press;
    fill(surface, {tabindex: 0, role: "application", "aria-label": `${this.stage.title}. ${view.help} N and P step through what is shown, and Enter chooses it.`}, []);
    Object.assign(controls, {zoomSpeed: 2, keyPanSpeed: 24}).listenToKeyEvents(surface);
    controls.addEventListener("change", () => {
      this.pointed = {sign: this.pointed.sign};
      this.request();
    });
    surface.addEventListener("wheel", () => controls.zoomToCursor = !this.followed, {capture: true, passive: true});
    surface.addEventListener("pointerdown", event => {
      controls.zoomToCursor = false; // three.js misplaces the middle of a pinch once the page has scrolled
      const pixel = pixelOf(event);
      press = event.isPrimary && event.button === 0 ? {pixel, sign: this.signAt(pixel, 24, sign => !!sign.choose)} : undefined;
    });
    surface.addEventListener("pointermove", event => {
      const pixel = pixelOf(event);
      if (press && Math.hypot(pixel.x - press.pixel.x, pixel.y - press.pixel.y) > 6) press = undefined;
      if (!event.buttons) this.pointAt(pixel);
    });
    surface.addEventListener("pointerup", () => {
      if (press) this.pointAt(press.pixel);
      press?.sign?.choose?.();
      press = undefined;
    });
    surface.addEventListener("dblclick", event => {
      const at = this.signAt(pixelOf(event), 14)?.at ?? view.under(pixelOf(event));
      if (at) centre(view, at);
      this.zoom(2);
    });
    surface.addEventListener("pointerleave", event => event.pointerType !== "touch" && this.pointAt(undefined));
    surface.addEventListener("blur", () => this.pointAt(undefined));
    surface.addEventListener("keydown", event => this.takeKey(event));
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const {sign} = this.pointed, signs = this.described(), step = (/** @type {number} */ by) => {
      this.pointed = {sign: ((sign ?? (by > 0 ? -1 : 0)) + by + signs.length) % signs.length};
      this.describe();
    };
    /** @type {Record<string, (() => void)|undefined>} */
    const actions = {
      "+": () => this.zoom(1.25), "=": () => this.zoom(1.25), "-": () => this.zoom(0.8), home: () => this.reset(), n: () => step(1), p: () => step(-1),
      escape: () => this.pointAt(undefined),
      enter: () => sign === undefined ? this.pointAt({x: this.view.width / 2, y: this.view.height / 2}) : signs[sign]?.choose?.(),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  described() {
    return [...this.nowLayer.signs, ...this.still().signs].filter(sign => sign.describe);
  }

  /** The nearest within reach, and the first of equals. @param {Pixel} pixel @param {number} reach @param {(sign: Sign) => boolean} counts */
  signAt(pixel, reach, counts = () => true) {
    let nearest;
    for (const sign of this.described().filter(counts)) {
      const p = this.view.project(sign.at), distance = p ? Math.hypot(p.x - pixel.x, p.y - pixel.y) : Infinity;
      if (distance < reach - 0.5) [nearest, reach] = [sign, distance];
    }
    return nearest;
  }

  /** @param {Pixel|undefined} pixel */
  pointAt(pixel) {
    this.pointed = {pixel, building: pixel && this.view.buildingAt(pixel)};
    this.describe();
  }

  /** Names what is pointed at. */
  describe() {
    const {tip, view, pointed: {pixel, building, sign: index}} = this;
    const sign = index === undefined ? pixel && this.signAt(pixel, 14) : this.described()[index];
    const place = sign && !pixel ? view.project(sign.at) : undefined;
    const [name, ...lines] = sign?.describe?.() ?? (building ? describeBuilding(building) : []);
    view.surface.classList.toggle("choosing", !!sign?.choose);
    this.reached.hidden = !place;
    if (place) Object.assign(this.reached.style, {left: `${place.x}px`, top: `${place.y}px`});
    if ((tip.hidden = name === undefined)) return;
    if (tip.textContent !== name + lines.join("")) tip.replaceChildren(html("b", {}, name), ...lines.map(text => html("div", {}, text)));
    const {x, y} = pixel ?? place ?? {x: 0, y: 0}, above = y + 16 + tip.offsetHeight > view.height;
    tip.style.translate = `${clamp(x + 12, 0, view.width - tip.offsetWidth)}px ${clamp(above ? y - 12 - tip.offsetHeight : y + 16, 0, view.height - tip.offsetHeight)}px`;
  }
}
