// The page of one run.

/**
 * @typedef {{world: World, scene: Scene, track: Track, longest: Table, outages: number, charts: Panel[], flows: Flows|null}} Run
 * @typedef {{listed: {drone: number, name: string, direction: string, values: (number|null)[]}[], count: number,
 *   metrics: {name: string, title: string, unit: string, scale: number}[], charts: Panel[]}} Flows
 */

/** @param {Element} main @param {Run} run */
function showRun(main, run) {
  const {world, track} = run, player = new Player(world.duration), section = main.appendChild(html("section"));
  /** @type {Outage[]} */
  const longest = rowsOf(run.longest);
  for (const outage of longest) unpack(track.timelines[outage.drone]).listed.push(outage);
  transport(section, player, () => `${world.drones[player.drone]}: ${describeLink(world, track.timelines[player.drone], player.time)}`);
  const pair = box(section, "pair"), left = box(pair, "stack");
  const {page} = timelinesFigure(pair, world, player, () => [track], "SNR against the best possible", 8);
  cityFigure(left, world, run.scene, track, player, page);
  longestOutages(left, run, longest, player);
  const worstLoss = longest.find(outage => outage.route >= 0); // first access tells little
  player.seek(worstLoss?.start ?? world.duration / 2, worstLoss?.drone);

  main.append(html("h2", {}, "Over the whole run"));
  const grid = box(main, "grid fit");
  for (const panel of run.charts) chartFigure(grid, panel);
  if (!run.charts.some(panel => panel.name === "latency")) main.append(html("p", {class: "note"}, "There is no distribution of latency, as no queued traffic was delivered: full-buffer traffic has none."));
  if (run.flows) showFlows(main, world, run.flows);
}

/** @param {Element} main @param {World} world @param {Flows} flows */
function showFlows(main, world, {listed, count, metrics, charts}) {
  main.append(html("h2", {}, "Flows"));
  const grid = box(main, "grid fit");
  for (const panel of charts) chartFigure(grid, panel);
  const title = listed.length < count ? `The first ${listed.length} of ${counted(count, "flow")}` : counted(count, "flow");
  const table = html("table", {}, tableRow("th", [world.served, "flow", "direction", ...metrics.map(m => m.unit ? `${m.title} (${m.unit})` : m.title)]),
    ...listed.map(f => tableRow("td", [shortened(world.drones[f.drone], 150), shortened(f.name, 150), f.direction,
      ...f.values.map((value, i) => number(value === null ? null : value * metrics[i].scale))])));
  const csv = () => [["drone", "flow", "direction", ...metrics.map(m => m.name)], ...listed.map(f => [world.drones[f.drone], f.name, f.direction, ...f.values])];
  main.append(html("figure", {class: "card", "data-figure": "flows"},
    html("figcaption", {}, html("h3", {}, title), csvButton("flows", title, csv)), html("div", {class: "scroll"}, table)));
}

/** @param {"td"|"th"} tag @param {Child[]} children */
const tableRow = (tag, children) => html("tr", {}, ...children.map(child => html(tag, {}, child)));

/** @param {Element} parent @param {Run} run @param {Outage[]} rows @param {Player} player */
function longestOutages(parent, {world, outages}, rows, player) {
  const title = rows.length < outages ? `The ${rows.length} longest of ${counted(outages, "outage")}` : `${counted(outages, "outage")}, longest first`;
  const table = html("table", {}, tableRow("th", ["from", world.noun, "length", "lost route", "causes"]), ...rows.map(o => tableRow("td", [
    button(instant(o.start), () => player.goTo(o.start, o.drone), {"aria-label": `Go to ${world.drones[o.drone]}: ${describeOutage(world, o)}`}),
    shortened(world.drones[o.drone], 150), duration(o.length), o.route < 0 ? "none yet" : shortened(routeName(world, o.route), 150), causesOf(world, o)])));
  const csv = () => [["drone", "start_s", "length_s", "lost_route", "first_cause", ...world.causes.map(cause => `${cause.name}_s`)],
    ...rows.map(o => [world.drones[o.drone], o.start, o.length, world.routes[o.route]?.name, world.causes[o.first].name, ...world.causes.map(cause => o[cause.name])])];
  parent.append(html("figure", {class: "card", "data-figure": "longest-outages"},
    html("figcaption", {}, html("h3", {}, rows.length ? title : "No outage"), csvButton("longest-outages", title, csv)),
    rows.length ? html("div", {class: "scroll"}, table) : ""));
}
