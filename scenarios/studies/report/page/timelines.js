// The figure of timelines, a page of drones at a time.

/**
 * @param {Element} parent @param {World} world @param {Player} player @param {() => Track[]} tracksOf @param {string} title @param {number} perPage
 * @param {{only?: number, parting?: number}} options the one drone to show unless another is chosen, and the time at which two tracks part
 */
function timelinesFigure(parent, world, player, tracksOf, title, perPage, {only = -1, parting = NaN} = {}) {
  const lost = (/** @type {number} */ drone) => Math.max(...tracksOf().map(track => track.timelines[drone].outage));
  const order = world.drones.map((_, i) => i);
  if (order.length > perPage) order.sort((a, b) => lost(b) - lost(a));
  player.drone = only < 0 ? order[0] : only;
  const pageStart = () => Math.floor(order.indexOf(player.drone) / perPage) * perPage;
  const page = () => only < 0 ? order.slice(pageStart(), pageStart() + perPage) : [...new Set([only, player.drone])];
  let moveCursor = () => {};
  const merged = tracksOf().some(track => track.timelines.some(timeline => timeline.merged));
  const {controls, redraw} = figure(parent, {
    name: "timelines", title, print: {columns: 2, caption: merged ? "Neighbouring records are merged, so curves are means." : ""}, rows: () => timelineRows(world, tracksOf(), page()),
    note: "Click a mark to go there, or a name to choose it. On a timeline, ← and → step through the marks, ↑ and ↓ move to another, and Enter chooses it. " + (merged
      ? "Neighbouring records are merged to keep the page small: curves are means, but every outage is counted and the least SNR kept."
      : "Both SNRs are read every 100 ms and at each change."),
    draw(width) {
      const drawn = drawTimelines(world, player, tracksOf(), page(), parting, width);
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
  if (only < 0 && order.length > perPage) addPager(box(controls, "controls"), world, player, order, perPage);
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

/** @param {World} world @param {Player} player @param {Track[]} tracks @param {number[]} drones @param {number} parting @param {number} width */
function drawTimelines(world, player, tracks, drones, parting, width) {
  const columns = drones.flatMap(drone => tracks.map(track => track.timelines[drone].stretches));
  const strongest = Math.max(world.threshold + 10, rangeOf(columns.flatMap(c => [...c.snr, ...c.best]))[1]);
  const x = linearScale(player.from, player.to, 44, width - 12, 76);
  /** @type {LaneSetup} */
  const setup = {world, player, tracks, x, snr: [world.threshold - 1, strongest + 3], plotHeight: drones.length > 4 ? 52 : 96};
  const keys = legend(timelineKeys(tracks, parting), width, 0), top = keys.height + 2, bottom = top + drones.length * laneHeight(setup);
  const cursor = line(`M0 ${top + laneHeading}V${bottom}`, {class: "aid", stroke: "#0b62a4", "stroke-width": 1.5, "pointer-events": "none"});
  const element = drawing(width, bottom + 38, keys.element, bottomAxis(x, bottom, bottom, "time (s)"),
    sideTitle("SNR (dB)", bottom - top, (top + bottom) / 2),
    ...drones.map((drone, i) => steer(lane(setup, drone, top + i * laneHeight(setup)), drone, setup)),
    parting >= player.from && parting <= player.to ? line(`M${x.at(parting)} ${top + laneHeading}V${bottom}`, {...partingStyle, "pointer-events": "none", "data-parting": ""}) : "", cursor);
  return {element, moveCursor: () => cursor.setAttribute("transform", `translate(${x.at(player.time)})`)};
}

const partingStyle = {stroke: "#007a5a", "stroke-width": 2, "stroke-dasharray": "2 3"};

/** @param {Track[]} tracks @param {number} parting @returns {Key[]} */
function timelineKeys(tracks, parting) {
  const all = tracks.flatMap(track => track.timelines);
  /** @type {[boolean, Key][]} */
  const occasional = [
    [all.some(t => t.handoffs.failed.some(Boolean)), ["failed handoff", mark(shapes.wedge, 0, 0, failedStyle)]],
    [all.some(t => t.handoffs.pending.some(Boolean)), ["pending handoff", mark(shapes.diamond, 0, 0, pendingStyle)]],
    [all.some(t => t.late.count.length > 0), ["late frames or commands", mark(shapes.triangle, 0, 0, lateStyle)]],
    [!Number.isNaN(parting), ["the runs part", line("M0-7v14", partingStyle)]],
  ];
  /** @type {Key[]} */
  const curves = tracks.map((track, i) => [tracks.length > 1 ? `${"AB"[i]}: ${track.name}` : "SNR", lineSample(trackStyles[i])]);
  return [...curves, ["least SNR", line("M-11-4h22", trackStyles[0]), svg("rect", {x: -3, y: -4, width: 6, height: 10, opacity: 0.25})], ["best possible", lineSample(bestStyle)], ["shadowed", patchSample(shade)],
    ["outage", mark(shapes.cross, 0, 0, outageStyle)], ["handoff", mark(shapes.diamond, 0, 0, handoffStyle)], ...occasional.filter(([occurs]) => occurs).map(([, key]) => key)];
}

/** Lets the pointer and the keys move the player from a lane. @param {SVGGElement} element @param {number} drone @param {LaneSetup} setup */
function steer(element, drone, {player, tracks, x}) {
  element.addEventListener("click", event => {
    const clicked = /** @type {Element} */ (event.target), marked = clicked.closest("[data-time]")?.getAttribute("data-time");
    if (clicked.closest("[data-go=drone]")) return player.seek(player.time, drone);
    const share = (event.clientX - (element.ownerSVGElement?.getBoundingClientRect().left ?? 0) - x.from) / (x.to - x.from);
    const track = clicked.closest("[data-track]")?.getAttribute("data-track");
    player.goTo(marked ? Number(marked) : player.from + clamp(share, 0, 1) * (player.to - player.from), drone, track ? tracks[Number(track)] : undefined);
  });
  element.addEventListener("keydown", event => {
    const marks = () => tracks.flatMap(track => (t => [...t.outages, ...t.handoffs, ...t.late])(unpack(track.timelines[drone])).map(({start}) => ({start, track}))).sort((a, b) => a.start - b.start);
    const go = (/** @type {{start: number, track: Track}|undefined} */ to) => player.goTo(to?.start ?? player.time, drone, to?.track);
    const focus = (/** @type {Element|null} */ other) => other instanceof SVGGElement && other.hasAttribute("data-drone") && other.focus();
    switch (event.key) {
      case "ArrowRight": go(marks().find(({start}) => start > player.time)); break;
      case "ArrowLeft": go(marks().findLast(({start}) => start < player.time)); break;
      case "ArrowDown": focus(element.nextElementSibling); break;
      case "ArrowUp": focus(element.previousElementSibling); break;
      case "Enter": case " ": player.seek(player.time, drone); break;
      default: return;
    }
    event.preventDefault();
  });
  return element;
}

/** @param {World} world @param {Track[]} tracks @param {number[]} drones @returns {Rows} */
function timelineRows(world, tracks, drones) {
  const header = ["policy", "drone", "record", "start_s", "end_s", "count", "route", "snr_db", "least_snr_db", "best_snr_db",
    "shadowed_fraction", "outage_fraction", ...world.causes.map(cause => `${cause.name}_s`), "from_route", "failed", "pending"];
  const rows = tracks.flatMap(track => drones.flatMap(drone => {
    const {stretches, outages, handoffs, late} = unpack(track.timelines[drone]), who = [track.name, world.drones[drone]];
    return [
      ...stretches.map(s => [...who, "link", s.start, s.end, null, world.routes[s.route]?.name, s.snr, s.least, s.best, s.shadow, s.lost]),
      ...outages.map(o => [...who, "outage", o.start, o.start + o.length, o.count, ...Array(6).fill(null), ...world.causes.map(cause => o[cause.name])]),
      ...handoffs.map(h => [...who, "handoff", h.start, h.pending ? null : h.start + h.took, h.count, world.routes[h.route]?.name,
        ...Array(5 + world.causes.length).fill(null), world.routes[h.from]?.name, h.failed, h.pending]),
      ...late.map(l => [...who, "late", l.start, l.start + l.length, l.count]),
    ];
  }));
  return [header, ...rows.map(row => header.map((_, i) => row[i]))];
}
