// One drone's timeline, under one policy or two.

/** @typedef {{world: World, player: Player, tracks: Track[], x: Scale, snr: [number, number], plotHeight: number}} LaneSetup */

const laneHeading = 18, trackHeight = 27;
const bestStyle = {stroke: "#b4bcc6", "stroke-width": 4};
/** Policies keep clear of the routes' colours. */
const trackStyles = [{stroke: ink, "stroke-width": 1.3}, {stroke: "#9c2a8c", "stroke-width": 1.8, "stroke-dasharray": "5 2"}];
const outageStyle = {stroke: alarm, "stroke-width": 2.2, "stroke-linecap": "round"};
const handoffStyle = {fill: "#fff", stroke: ink, "stroke-width": 1.2};
const failedStyle = {fill: alarm, stroke: ink, "stroke-width": 1.2}, pendingStyle = {...handoffStyle, "stroke-dasharray": "2 1.5"};
const lateStyle = {fill: "#e69f00", stroke: ink, "stroke-width": 0.7};

/** @param {LaneSetup} setup */
const laneHeight = setup => laneHeading + setup.plotHeight + setup.tracks.length * trackHeight + 6;

/** @param {LaneSetup} setup @param {number} drone @param {number} top */
function lane(setup, drone, top) {
  const {world, player, tracks, x} = setup, bottom = top + laneHeading + setup.plotHeight;
  const y = linearScale(...setup.snr, bottom, top + laneHeading, 24);
  const across = (/** @type {number} */ time) => clamp(x.at(time), x.from, x.to);
  const shown = tracks.map(track => unpack(track.timelines[drone]).stretches.filter(s => s.end >= player.from && s.start <= player.to));
  const element = svg("g", {tabindex: 0, role: "group", "data-drone": drone, "aria-label": `${world.drones[drone]}; Enter chooses it, and arrow keys step through its outages and handoffs`},
    svg("rect", {x: x.from, y: y.to, width: x.to - x.from, height: setup.plotHeight, fill: "#fff", stroke: rule, "data-go": "time"}),
    laneTitle(setup, drone, top + 13),
    svg("g", {"pointer-events": "none"},
      svg("path", {d: runsOf(shown[0], s => s.shadow >= 0.5).filter(run => run.value).map(run => boxPath(across(run.start), across(run.end), y.from, y.to)).join(""), fill: shade}),
      leftAxis(y, x.from, x.from, ""),
      ...shown.map(stretches => line(steps(stretches, s => s.best !== null && s.best >= setup.snr[0] ? s.best : null, across, y), bestStyle)),
      ...shown.flatMap((stretches, i) => [
        svg("path", {d: dips(stretches, across, y), fill: trackStyles[i].stroke, opacity: 0.25}),
        line(steps(stretches, s => s.snr, across, y), trackStyles[i]),
      ])));
  tracks.forEach((track, i) => {
    const row = bottom + i * trackHeight, timeline = unpack(track.timelines[drone]);
    if (tracks.length > 1) element.append(label("AB"[i], x.from - 14, row + 23, {"font-weight": "bold", "text-anchor": "middle"}));
    element.append(svg("g", {"data-track": i}, routeStrip(world, shown[i], across, row + 13), lateMarks(setup, timeline, bottom - 5 - 10 * (tracks.length - 1 - i), tracks.length > 1 ? `${"AB"[i]}: ` : ""),
      handoffMarks(setup, timeline, row + 19), outageMarks(setup, timeline, y, row + 6)));
  });
  return element;
}

/** @param {LaneSetup} setup @param {number} drone @param {number} y */
function laneTitle({world, player, tracks, x}, drone, y) {
  const own = tracks.map(track => track.timelines[drone]);
  const paired = own.length > 1, cramped = paired && x.to < 500;
  const figures = own.map((t, i) => [paired ? `${"AB"[i]}: ` : "", cramped ? "" : `${number(t.throughput)} Mb/s, `, `${number(100 * t.outage)}% out`].join("")).join("; ");
  const name = shortened(world.drones[drone], 0.9 * (x.to - x.from - widthOf(figures)) - 14);
  return svg("g", {"data-go": "drone"}, svg("rect", {class: "aid", x: x.from - 16, y: y - 13, width: x.to - x.from + 16, height: laneHeading, fill: "transparent"}),
    label(name, x.from, y, {"font-weight": "bold"}), label(figures, x.to, y, {"text-anchor": "end", fill: faint}),
    drone === player.drone ? mark("m-3-5l8 5-8 5z", x.from - 10, y - 4, {class: "aid"}) : "");
}

/** @param {number} left @param {number} right @param {number} top @param {number} bottom */
const boxPath = (left, right, top, bottom) => `M${point(left, top)}L${point(right, top)} ${point(right, bottom)} ${point(left, bottom)}z`;

/** Joins neighbouring stretches that agree. @template T @param {Stretch[]} stretches @param {(stretch: Stretch) => T} valueOf */
function runsOf(stretches, valueOf) {
  /** @type {{start: number, end: number, value: T}[]} */
  const runs = [];
  for (const stretch of stretches) {
    const last = runs.at(-1), value = valueOf(stretch);
    if (last?.value === value) last.end = stretch.end; else runs.push({start: stretch.start, end: stretch.end, value});
  }
  return runs;
}

/**
 * A curve that is level over each stretch wide enough to see, with gaps where there is no value.
 * @param {Stretch[]} stretches @param {(stretch: Stretch) => number|null} valueOf @param {(time: number) => number} across @param {Scale} y
 */
function steps(stretches, valueOf, across, y) {
  return stretches.map((stretch, i) => {
    const value = valueOf(stretch);
    if (value === null) return "";
    const left = across(stretch.start), right = across(stretch.end), level = clamp(y.at(value), y.to, y.from);
    const joined = i > 0 && valueOf(stretches[i - 1]) !== null, last = i + 1 === stretches.length || valueOf(stretches[i + 1]) === null;
    if (joined && !last && right - left < 5) return `L${point((left + right) / 2, level)}`;
    return `${joined ? "L" : "M"}${point(left, level)} ${point(right, level)}`;
  }).join("");
}

/** From each stretch's mean SNR down to its least. @param {Stretch[]} stretches @param {(time: number) => number} across @param {Scale} y */
const dips = (stretches, across, y) => stretches.map(({start, end, snr, least}) =>
  snr === null || least === null || least === snr ? "" : boxPath(across(start), across(end), y.at(snr), Math.min(y.at(least), y.from))).join("");

/** @param {World} world @param {Stretch[]} stretches @param {(time: number) => number} across @param {number} top */
function routeStrip(world, stretches, across, top) {
  const strip = svg("g", {"font-size": 10, "text-anchor": "middle"});
  for (const {start, end, value: route} of runsOf(stretches, s => s.route).filter(run => run.value >= 0)) {
    const left = across(start), right = across(end), name = routeName(world, route);
    strip.append(svg("path", {d: boxPath(left, right, top, top + 12), fill: colourOf(route), opacity: 0.45}, svg("title", {}, name)));
    if (right - left > widthOf(name) + 6) strip.append(label(name, (left + right) / 2, top + 9.5));
  }
  return strip;
}

/** Groups the events in view that start too close together for a mark each. @template {{start: number, length?: number}} T @param {LaneSetup} setup @param {T[]} events */
function clusters({player, x}, events) {
  /** @type {T[][]} */
  const groups = [];
  for (const event of events.filter(e => e.start + (e.length ?? 0) >= player.from && e.start <= player.to)) {
    const last = groups.at(-1);
    if (last && x.at(event.start) - x.at(last[0].start) < 9) last.push(event); else groups.push([event]);
  }
  return groups;
}

/** A mark that leads to a time. @param {string} kind @param {string} text @param {number} time @param {number} x @param {number} y @param {SVGElement} sign */
const target = (kind, text, time, x, y, sign) => svg("g", {"data-go": kind, "data-time": String(time), role: "button", "aria-label": text},
  svg("title", {}, text), svg("rect", {class: "aid", x: x - 6, y: y - 7, width: 12, height: 14, fill: "transparent"}), sign);

/** @param {LaneSetup} setup @param {Timeline} timeline @param {number} row */
function handoffMarks(setup, timeline, row) {
  return svg("g", {}, ...clusters(setup, timeline.handoffs).map(group => {
    const failed = group.find(handoff => handoff.failed > 0), {start} = failed ?? group[0], x = setup.x.at(group[0].start);
    const sign = failed ? mark(shapes.wedge, x, row, failedStyle) : mark(shapes.diamond, x, row, group.every(h => h.pending === h.count) ? pendingStyle : handoffStyle);
    return target(failed ? "failed-handoff" : "handoff", describeHandoffs(setup.world, group), start, x, row, sign);
  }));
}

/** @param {LaneSetup} setup @param {Timeline} timeline @param {number} row @param {string} whose */
function lateMarks(setup, timeline, row, whose) {
  return svg("g", {}, ...clusters(setup, timeline.late).map(group => {
    const {start} = group[0], last = group[group.length - 1], count = sum(group.map(late => late.count)), x = clamp(setup.x.at(start), setup.x.from, setup.x.to);
    const text = `${whose}${count.toLocaleString("en-GB")} late or lost ${count === 1 ? "frame or command" : "frames or commands"} from ${instant(start)} to ${instant(last.start + last.length)}`;
    return target("late", text, start, x, row, mark(shapes.triangle, x, row, lateStyle));
  }));
}

/** Every outage gets a band at least a pixel wide, and a mark or a share in one. @param {LaneSetup} setup @param {Timeline} timeline @param {Scale} y @param {number} row */
function outageMarks(setup, timeline, y, row) {
  const {world, x, tracks} = setup, across = (/** @type {number} */ time) => clamp(x.at(time), x.from, x.to);
  const groups = clusters(setup, timeline.outages), solid = (/** @type {Outage} */ o) => timeLost(world, o) >= 0.5 * o.length;
  const bands = (/** @type {Outage[]} */ outages, /** @type {number} */ top, /** @type {number} */ bottom) =>
    outages.map(o => boxPath(across(o.start), Math.max(across(o.start) + 1, across(o.start + o.length)), top, bottom)).join("");
  const all = groups.flat(), top = tracks.length > 1 ? row - 6 : y.to;
  return svg("g", {},
    svg("g", {fill: alarm, "pointer-events": "none"},
      svg("path", {d: bands(all.filter(solid), top, row + 6), opacity: 0.17, stroke: alarm, "stroke-width": 0.6}), svg("path", {d: bands(all.filter(o => !solid(o)), row - 6, row + 6), opacity: 0.12})),
    ...groups.map(group => {
      const worst = group.reduce((a, b) => timeLost(world, b) > timeLost(world, a) ? b : a), others = sum(group.map(o => o.count)) - worst.count;
      const text = describeOutage(world, worst) + (others ? `; and ${others} more close by` : ""), left = across(group[0].start);
      return target("outage", text, worst.start, left, row, mark(shapes.cross, left, row, outageStyle));
    }));
}
