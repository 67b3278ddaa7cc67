// Controlled flight and batteries.

/**
 * @typedef {{name: string, kind: string, index: number, commands: Table, speeds: Table, battery: Table, thinned: boolean}} FlierLog
 * @typedef {{listed: FlierLog[], others: FlierLog[], count: number, meetings: {time: number, name: string, collision: boolean, separation: number, position: number[]}[],
 *   met: number, charts: Panel[]}} Fliers
 * @typedef {{t: number, vx: number, vy: number, vz: number, fx: number, fy: number, fz: number}} Command A facing of 0 leaves it as it was.
 * @typedef {{name: string, kind: string, commands: Command[], speeds: {t: number, speed: number}[], battery: {t: number, percent: number}[]}} Log
 */

/** The last of some readings by a time, if there is one. @template {{t: number}} T @param {T[]} readings @param {number} time */
const readingAt = (readings, time) => [readings[indexAt(readings, time, reading => reading.t)]].find(reading => reading?.t <= time);

/** @param {FlierLog} f @returns {Log} */
const logOf = f => ({...f, commands: rowsOf(f.commands), speeds: rowsOf(f.speeds), battery: rowsOf(f.battery)});

/** In percent, between the readings on either side. @param {Log} log @param {number} time */
function chargeAt({battery}, time) {
  const i = indexAt(battery, time, reading => reading.t), before = battery[i], after = battery[i + 1] ?? before;
  if (!before) return null;
  return before.percent + (after.t > before.t ? (after.percent - before.percent) * clamp((time - before.t) / (after.t - before.t), 0, 1) : 0);
}

/** @param {Element} parent @param {Fliers} fliers @param {Player} player */
function showFliers(parent, {listed, count, meetings, met, charts}, player) {
  const logs = listed.map(logOf);
  const degrees = (/** @type {number} */ y, /** @type {number} */ x) => `${number(Math.round(Math.atan2(y, x) * 180 / Math.PI))}°`;
  const stateOf = (/** @type {Log} */ f) => {
    const c = readingAt(f.commands, player.time);
    return [shortened(f.name, 150), f.kind, c ? instant(c.t) : "none", c ? [c.vx, c.vy, c.vz].map(part => number(part)).join(", ") : "–",
      c && (c.fx || c.fy || c.fz) ? `${degrees(c.fy, c.fx)}, ${degrees(c.fz, Math.hypot(c.fx, c.fy))}` : "–", number(readingAt(f.speeds, player.time)?.speed ?? null), number(chargeAt(f, player.time))];
  };
  const table = html("table"), title = `${listed.length < count ? `The first ${listed.length} of ${counted(count, "flier")}` : "Fliers"} at the cursor`;
  player.onTime.push(() => table.replaceChildren(
    tableRow("th", ["flier", "kind", "last command", "velocity east, north, up (m/s)", "facing: azimuth, elevation", "speed flown (m/s)", "battery (%)"]), ...logs.map(f => tableRow("td", stateOf(f)))));
  const csv = () => [["flier", "time_s", "vx_mps", "vy_mps", "vz_mps", "facing_x", "facing_y", "facing_z"], ...logs.flatMap(f => f.commands.map(c => [f.name, c.t, c.vx, c.vy, c.vz, c.fx, c.fy, c.fz]))];
  parent.append(html("h2", {}, "Controlled flight and batteries"));
  const stack = box(parent, "stack");
  stack.append(html("figure", {class: "card", "data-figure": "commands"}, html("figcaption", {}, html("h3", {}, title), csvButton("commands", "the commands", csv)), html("div", {class: "scroll"}, table),
    listed.some(f => f.thinned) ? html("p", {class: "note"}, "Commands are thinned to keep the page small. A trace has them all.") : ""));
  const grid = box(stack, "grid fit");
  for (const panel of charts) chartFigure(grid, panel);
  if (met) grid.append(html("figure", {class: "card", "data-figure": "near-misses"},
    html("figcaption", {}, html("h3", {}, meetings.length < met ? `The first ${meetings.length} of ${met} near misses and collisions` : "Near misses and collisions")),
    html("div", {class: "scroll"}, oneTabStop(html("table", {}, tableRow("th", ["at", "flier", "what", "separation (m)"]), ...meetings.map(m =>
      tableRow("td", [button(instant(m.time), () => player.goTo(m.time, player.drone)), shortened(m.name, 150), m.collision ? "collision" : "near miss", number(m.separation)])))))));
}
