// The data that the page carries. Times are seconds, and lengths metres.

/**
 * @typedef {Record<string, (number|null)[]>} Table Columns of one length.
 * @typedef {{name: string, title: string, unit: string, scale: number, meaning: string, headline: boolean}} Measure
 * @typedef {{t: number, x: number, y: number, z: number}} Waypoint
 * @typedef {{start: number, end: number, route: number, snr: number|null, least: number|null, best: number|null,
 *   lost: number, shadow: number}} Stretch The last two are shares of its time.
 * @typedef {{start: number, length: number, count: number, order: number} & Record<string, number>} Outage
 *   With the time lost to each cause. The digits of its order count the causes from 1, as they first appear.
 * @typedef {{start: number, count: number, from: number, route: number, took: number, failed: number, pending: number}} Handoff
 * @typedef {{start: number, length: number, count: number}} Lateness Of frames or commands.
 * @typedef {{start: number, stretches: Table, outages: Table, handoffs: Table, late: Table, merged: boolean, throughput: number, outage: number}} PackedTimeline
 * @typedef {{stretches: Stretch[], outages: Outage[], handoffs: Handoff[], late: Lateness[], listed: Outage[]}} Timeline
 *   Those listed are among the longest of the run, and exact even if the others are merged.
 * @typedef {{name: string, nodes: number[]}} Route Its station, and then its surfaces.
 * @typedef {{name: string, meaning: string}} Cause
 * @typedef {{duration: number, threshold: number, drones: string[], relays: number[], noun: string, served: string, routes: Route[], causes: Cause[]}} World
 *   Its drones are all the terminals, and end with the backhauls of the stations in `relays`. `noun` is the word for any of them, and `served` for those that metrics are of.
 * @typedef {{name: string, timelines: PackedTimeline[]}} Track One policy's timelines, by drone.
 */

/** @returns {Promise<any>} */
async function readData() {
  const text = atob(document.getElementById("data")?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Table} table @returns {any[]} */
function rowsOf(table) {
  const names = Object.keys(table);
  return table[names[0]].map((_, i) => {
    /** @type {Record<string, number|null>} */
    const row = {};
    for (const name of names) row[name] = table[name][i];
    return row;
  });
}

/** @type {WeakMap<PackedTimeline, Timeline>} */
const unpacked = new WeakMap();

/** @param {PackedTimeline} packed @returns {Timeline} */
function unpack(packed) {
  let timeline = unpacked.get(packed);
  if (!timeline) {
    timeline = {stretches: rowsOf(packed.stretches), outages: rowsOf(packed.outages), handoffs: rowsOf(packed.handoffs), late: rowsOf(packed.late), listed: []};
    timeline.stretches.forEach((stretch, i, all) => stretch.start = i ? all[i - 1].end : packed.start);
    unpacked.set(packed, timeline);
  }
  return timeline;
}

/**
 * The index of the last item that has begun by a time, or 0 if none has.
 * @template T @param {T[]} items @param {number} time @param {(item: T) => number} startOf
 */
function indexAt(items, time, startOf) {
  let low = 0;
  for (let high = items.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle]) <= time) low = middle; else high = middle;
  }
  return low;
}

/** @param {Waypoint[]} path @param {number} t @returns {Waypoint} */
function positionAt(path, t) {
  const i = indexAt(path, t, point => point.t), a = path[i], b = path[i + 1] ?? a;
  const part = b.t > a.t ? (t - a.t) / (b.t - a.t) : 0;
  return {t, x: a.x + part * (b.x - a.x), y: a.y + part * (b.y - a.y), z: a.z + part * (b.z - a.z)};
}

/** A drone's link at an instant. Within merged outages it counts as out if it mostly is. @param {Timeline} timeline @param {number} time */
function linkAt(timeline, time) {
  const stretch = timeline.stretches[indexAt(timeline.stretches, time, s => s.start)];
  const latest = timeline.outages[indexAt(timeline.outages, time, o => o.start)];
  const outage = [...timeline.listed, latest].find(o => o && o.start <= time && time <= o.start + o.length);
  return {stretch, outage, out: !!outage && (outage.count === 1 || time === outage.start || stretch.lost >= 0.5)};
}

/** @param {World} world @param {Outage} outage */
const timeLost = (world, outage) => sum(world.causes.map(cause => outage[cause.name]));

/** @param {number[]} values */
const sum = values => values.reduce((a, b) => a + b, 0);

/** The least and greatest of the finite values. @param {(number|null)[]} values @returns {[number, number]} */
function rangeOf(values) {
  let low = Infinity, high = -Infinity;
  for (const value of values) {
    if (value !== null && Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
