// Numbers and events in words.

/** @param {number|null} value */
function number(value, digits = 3) {
  if (value === null) return "–";
  const size = Math.abs(value);
  const text = size !== 0 && (size < 1e-4 || size >= 1e7)
    ? Number(value.toPrecision(digits)).toExponential().replace("e+", "e")
    : String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
  return text.replaceAll("-", "−");
}

/** @param {number} seconds */
function duration(seconds) {
  const step = seconds > 0 ? clamp(Math.ceil(-Math.log10(seconds) / 3 - 1e-9), 0, 3) : 0;
  return `${number(seconds * 1000 ** step)} ${["s", "ms", "µs", "ns"][step]}`;
}

/** @param {number} seconds */
const instant = seconds => `${seconds.toFixed(3)} s`;

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Cause} cause */
const causeTitle = cause => cause.name.replace("_", " ");

/** @param {World} world @param {number} route */
const routeName = (world, route) => world.routes[route]?.name ?? "no route";

/** @param {World} world @param {Outage} outage */
function causesOf(world, outage) {
  const causes = [...String(outage.order)].map(digit => world.causes[Number(digit) - 1]);
  return causes.length > 1 ? causes.map(cause => `${causeTitle(cause)} ${duration(outage[cause.name])}`).join(", ") : causeTitle(causes[0]);
}

/** @param {World} world @param {Handoff[]} group */
function describeHandoffs(world, group) {
  const {start, from, route, took} = group[0], [count, failed, pending] = [sum(group.map(h => h.count)), sum(group.map(h => h.failed)), sum(group.map(h => h.pending))];
  if (count > 1) return `${counted(count, "handoff")} from ${instant(start)}: ${count - failed - pending} completed, ${failed} failed${pending ? `, ${pending} pending` : ""}`;
  const outcome = pending ? "pending" : `${failed ? "failed" : "completed"} after ${duration(took)}`;
  return `handoff from ${routeName(world, from)} to ${routeName(world, route)} at ${instant(start)}: ${outcome}`;
}

/** @param {World} world @param {Outage} outage */
function describeOutage(world, outage) {
  const lost = duration(timeLost(world, outage));
  const what = outage.count === 1 ? `outage of ${lost}` : `${counted(outage.count, "outage")}, ${lost} in all, within ${duration(outage.length)}`;
  return `${what} from ${instant(outage.start)}: ${causesOf(world, outage)}`;
}

/** @param {World} world @param {PackedTimeline} packed @param {number} time */
function describeLink(world, packed, time) {
  const {stretch, outage, out} = linkAt(unpack(packed), time), handoffs = unpack(packed).handoffs.filter(h => h.start === time);
  const handoff = handoffs.length ? `; ${describeHandoffs(world, handoffs)}` : "";
  if (outage && out) return describeOutage(world, outage) + handoff;
  const parts = [`${packed.merged ? "mostly " : ""}on ${routeName(world, stretch.route)}`];
  if (stretch.snr !== null) parts.push(`SNR ${number(stretch.snr)} dB${stretch.best === null ? "" : ` (best possible ${number(stretch.best)} dB)`}`);
  if (stretch.shadow >= 0.5) parts.push(world.relays.length ? "no station in sight but for relays" : "no station in sight");
  return parts.join(", ") + (outage ? `; ${describeOutage(world, outage)}` : "") + handoff;
}
