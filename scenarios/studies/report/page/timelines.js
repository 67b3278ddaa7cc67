// The figure of timelines, a page of drones at a time.

/** @param {Element} parent @param {World} world @param {Player} player @param {() => Track[]} tracksOf @param {string} title @param {number} perPage */
function timelinesFigure(parent, world, player, tracksOf, title, perPage) {
  const lost = (/** @type {number} */ drone) => Math.max(...tracksOf().map(track => track.timelines[drone].outage));
  const order = world.drones.map((_, i) => i);
  if (order.length > perPage) order.sort((a, b) => lost(b) - lost(a));
  player.drone = order[0];
  const pageStart = () => Math.floor(order.indexOf(player.drone) / perPage) * perPage;
  const page = () => order.slice(pageStart(), pageStart() + perPage);
  let moveCursor = () => {};
  const merged = tracksOf().some(track => track.timelines.some(timeline => timeline.merged));
  const {controls, redraw} = figure(parent, {
    name: "timelines", title, rows: () => timelineRows(world, tracksOf(), page()),
    note: "Click an outage or a handoff to go there, or use the arrow keys on a timeline. " + (merged
      ? "Neighbouring records are merged to keep the page small: curves are means, but every outage is counted and the least SNR kept."
      : "Both SNRs are read every 100 ms and at each change."),
    draw(width) {
      const drawn = drawTimelines(world, player, tracksOf(), page(), width);
      (moveCursor = drawn.moveCursor)();
      return drawn.element;
    },
  });
  player.onTime.push(() => moveCursor());
  player.onView.push(() => {
    const card = controls.parentElement, focused = card?.contains(document.activeElement) && document.activeElement?.hasAttribute("data-drone");
    redraw();
    if (focused) /** @type {SVGElement|null|undefined} */ (card?.querySelector(`[data-drone="${player.drone}"]`))?.focus({preventScroll: true});
  });
  if (order.length > perPage) addPager(box(controls, "controls"), world, player, order, perPage);
  return {page};
}

/** @param {Element} controls @param {World} world @param {Player} player @param {number[]} order @param {number} perPage */
function addPager(controls, world, player, order, perPage) {
  const page = () => Math.floor(order.indexOf(player.drone) / perPage), pages = Math.ceil(order.length / perPage);
  const turn = (/** @type {number} */ by) => player.seek(player.time, order[(page() + by + pages) % pages * perPage]);
  const select = menu(controls, world.noun[0].toUpperCase() + world.noun.slice(1), world.drones, () => player.seek(player.time, select.selectedIndex));
  const place = html("span");
  controls.append(button("‹", () => turn(-1), {"aria-label": "Previous page"}), button("›", () => turn(1), {"aria-label": "Next page"}), place);
  const update = () => {
    select.selectedIndex = player.drone;
    place.textContent = `page ${page() + 1} of ${pages}, most outage first`;
  };
  player.onView.push(update);
  update();
}

/** @param {World} world @param {Player} player @param {Track[]} tracks @param {number[]} drones @param {number} width */
function drawTimelines(world, player, tracks, drones, width) {
  const columns = drones.flatMap(drone => tracks.map(track => track.timelines[drone].stretches));
  const strongest = Math.max(world.threshold + 10, rangeOf(columns.flatMap(c => [...c.snr, ...c.best]))[1]);
  const x = linearScale(player.from, player.to, 44, width - 12, 76);
  /** @type {LaneSetup} */
  const setup = {world, player, tracks, x, snr: [world.threshold - 1, strongest + 3], plotHeight: drones.length > 4 ? 52 : 96};
  const keys = legend(timelineKeys(tracks), width, 0), top = keys.height + 2, bottom = top + drones.length * laneHeight(setup);
  const cursor = line(`M0 ${top + laneHeading}V${bottom}`, {class: "aid", stroke: "#0b62a4", "stroke-width": 1.5, "pointer-events": "none"});
  const element = drawing(width, bottom + 38, keys.element, bottomAxis(x, bottom, bottom, "time (s)"),
    sideTitle("SNR (dB)", bottom - top, (top + bottom) / 2),
    ...drones.map((drone, i) => steer(lane(setup, drone, top + i * laneHeight(setup)), drone, setup)), cursor);
  return {element, moveCursor: () => cursor.setAttribute("transform", `translate(${x.at(player.time)})`)};
}

/** @param {Track[]} tracks @returns {Key[]} */
function timelineKeys(tracks) {
  /** @type {Key[]} */
  const curves = tracks.map((track, i) => [tracks.length > 1 ? `${"AB"[i]}: ${track.name}` : "SNR", lineSample(trackStyles[i])]);
  return [...curves, ["least SNR", line("M-11-4h22", trackStyles[0]), svg("rect", {x: -3, y: -4, width: 6, height: 10, opacity: 0.25})], ["best possible", lineSample(bestStyle)], ["shadowed", patchSample(shade)],
    ["outage", mark(shapes.cross, 0, 0, outageStyle)], ["handoff", mark(shapes.diamond, 0, 0, handoffStyle)]];
}

/** Lets the pointer and the arrow keys move the player from a lane. @param {SVGGElement} element @param {number} drone @param {LaneSetup} setup */
function steer(element, drone, {player, tracks, x}) {
  element.addEventListener("click", event => {
    const marked = /** @type {Element} */ (event.target).closest("[data-time]")?.getAttribute("data-time");
    const share = (event.clientX - (element.ownerSVGElement?.getBoundingClientRect().left ?? 0) - x.from) / (x.to - x.from);
    player.goTo(marked ? Number(marked) : player.from + clamp(share, 0, 1) * (player.to - player.from), drone);
  });
  element.addEventListener("keydown", event => {
    if (event.key !== "ArrowRight" && event.key !== "ArrowLeft") return;
    event.preventDefault();
    const times = tracks.map(track => unpack(track.timelines[drone])).flatMap(t => [...t.outages, ...t.handoffs]).map(e => e.start).sort((a, b) => a - b);
    player.goTo((event.key === "ArrowRight" ? times.find(t => t > player.time) : times.findLast(t => t < player.time)) ?? player.time, drone);
  });
  return element;
}

/** @param {World} world @param {Track[]} tracks @param {number[]} drones @returns {Rows} */
function timelineRows(world, tracks, drones) {
  const header = ["policy", "drone", "record", "start_s", "end_s", "count", "route", "snr_db", "least_snr_db", "best_snr_db",
    "shadowed_fraction", "outage_fraction", ...world.causes.map(cause => `${cause.name}_s`)];
  const rows = tracks.flatMap(track => drones.flatMap(drone => {
    const {stretches, outages, handoffs} = unpack(track.timelines[drone]), who = [track.name, world.drones[drone]];
    return [
      ...stretches.map(s => [...who, "link", s.start, s.end, null, world.routes[s.route]?.name, s.snr, s.least, s.best, s.shadow, s.lost]),
      ...outages.map(o => [...who, "outage", o.start, o.start + o.length, o.count, ...Array(6).fill(null), ...world.causes.map(cause => o[cause.name])]),
      ...handoffs.map(h => [...who, "handoff", h.start, null, h.count, world.routes[h.route]?.name]),
    ];
  }));
  return [header, ...rows.map(row => header.map((_, i) => row[i]))];
}
