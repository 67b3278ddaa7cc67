// The page of one run.

/**
 * @typedef {Links & {world: World, part: {from: number, to: number, drone: number}, scene: Scene, charts: Panel[], flows: Flows|null, fliers: Fliers|null,
 *   recorded: (Links & {parting: {time: number, drone: number}|null})|null}} Run
 * @typedef {{listed: {drone: number, name: string, direction: string, values: (number|null)[]}[], count: number,
 *   metrics: {name: string, title: string, unit: string, scale: number}[], charts: Panel[]}} Flows
 */

/** @param {Element} main @param {Run} run */
function showRun(main, run) {
  const {world, part, track, recorded} = run, player = new Player(part.to, part.from), section = main.appendChild(html("section"));
  const runs = recorded ? [recorded, run] : [run], tracks = runs.map(links => links.track), parting = recorded?.parting;
  transport(section, player, () => world.drones[player.drone] +
    tracks.map(own => `${recorded ? `\n${own.name}` : ""}: ${describeLink(world, own.timelines[player.drone], player.time)}`).join(""));
  const pair = box(section, "pair"), left = box(pair, "stack"), right = box(pair, "stack"), view = box(left, "stack");
  const {page} = timelinesFigure(left, world, player, () => tracks, recorded ? "SNR as recorded and as replayed" : "SNR against the best possible", recorded ? 4 : 8,
    {only: part.drone, parting: parting?.time});
  cityFigure(view, run, player, page);
  if (recorded) view.append(html("p", {class: "note"}, `The flights and beams are those ${track.name}.`));
  const longest = showOutages(right, world, runs, player);
  if (run.fliers) showFliers(section, run.fliers, player);
  if (parting) {
    const goToParting = () => player.goTo(parting.time, parting.drone < 0 ? player.drone : parting.drone);
    section.querySelector(".transport .controls")?.append(button("Where they part", goToParting, {"data-go": "parting"}));
    goToParting();
  } else {
    player.goTo(longest?.start ?? (part.from + part.to) / 2, longest?.drone ?? player.drone);
  }

  const whose = part.drone < 0 ? "" : `, for ${world.drones[part.drone]}`, span = player.duration < world.duration ? `From ${instant(part.from)} to ${instant(part.to)}` : "Over the whole run";
  main.append(html("h2", {}, `${span}${whose}${recorded ? `, as ${track.name}` : ""}`));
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
