// The city from above: flights by route and, at the player's instant, drones, beams and blockage.

/**
 * @typedef {{name: string, kind: "station"|"surface"|"blocker", path: Table}} Fixture Stations come first, then surfaces.
 * @typedef {{extent: {west: number, south: number, east: number, north: number}, height: number, bodies: Fixture[], flights: Table[], thinned: boolean,
 *   buildings: {low: string, tall: string, transform: string, coarse: boolean}}} Scene
 * @typedef {{world: World, scene: Scene, track: Track, player: Player, flights: Waypoint[][], bodies: Waypoint[][]}} City
 */

const bodyStyles = {
  station: {shape: shapes.station, style: {fill: ink, stroke: "#fff", "stroke-width": 1.5}},
  surface: {shape: shapes.surface, style: {fill: "#fff", stroke: ink, "stroke-width": 2}},
  blocker: {shape: shapes.square, style: {fill: "#8a5a2b", stroke: "#fff"}},
};
const lowFill = "#e2e5ea", tallFill = "#6b7480";
const carrierStyle = {stroke: ink, "stroke-width": 0.8, "stroke-dasharray": "1 2", "data-carriers": ""};
const cutStyle = {stroke: alarm, "stroke-width": 1.3, "stroke-dasharray": "2 3"};

/** @param {Element} parent @param {World} world @param {Scene} scene @param {Track} track @param {Player} player @param {() => number[]} page */
function cityFigure(parent, world, scene, track, player, page) {
  /** @type {City} */
  const city = {world, scene, track, player, flights: scene.flights.map(rowsOf), bodies: scene.bodies.map(body => rowsOf(body.path))};
  const choices = [() => world.drones.map((_, i) => i), page, () => [player.drone]];
  const legs = sum(city.flights.map(path => path.length)), flown = () => choices[whose.selectedIndex]();
  const {noun} = world, paths = noun === "drone" ? "Flights" : "Paths";
  let moveOn = () => {};
  const {controls, redraw} = figure(parent, {
    name: "city", title: `${paths} by route`, rows: () => flightRows(city, flown()),
    note: `${paths} cover the timelines' span, without wobble. Click a ${noun} to choose it.` +
      (scene.thinned ? ` ${paths} are thinned, so positions are rough but at the start of the longest outages.` : "") + (scene.buildings.coarse ? " Buildings are drawn on a grid." : ""),
    draw(width) {
      const drawn = drawCity(city, flown(), width);
      (moveOn = drawn.moveOn)();
      return drawn.element;
    },
  });
  const tangle = world.drones.length <= 24 && legs <= 600 ? 0 : legs / world.drones.length <= 60 ? 1 : 2;
  const whose = menu(box(controls, "controls"), `${paths} of`, [`all ${noun}s`, `the ${noun}s with timelines`, `the chosen ${noun}`], redraw, tangle);
  player.onView.push(redraw);
  player.onTime.push(() => moveOn());
}

/** @param {City} city @param {number[]} flown @param {number} width */
function drawCity(city, flown, width) {
  const {west, south, east, north} = city.scene.extent, {low, tall, transform} = city.scene.buildings, {player} = city;
  const zoom = Math.min((width - 58) / (east - west), 470 / (north - south)), left = 50 + Math.floor((width - 58 - zoom * (east - west)) / 2);
  const x = linearScale(west, east, left, left + zoom * (east - west)), y = linearScale(south, north, 8 + zoom * (north - south), 8);
  const place = (/** @type {Waypoint} */ p) => point(x.at(p.x), y.at(p.y)), frame = {x: x.from, y: y.to, width: x.to - x.from, height: y.from - y.to};
  const present = svg("g"), keys = legend(cityKeys(city), width, y.from + axisDepth);
  const map = svg("svg", {...frame, viewBox: Object.values(frame).join(" "), class: "city"},
    svg("rect", {...frame, fill: "#fafbfc"}),
    svg("g", {transform: `matrix(${zoom} 0 0 ${-zoom} ${x.at(0)} ${y.at(0)}) ${transform}`}, svg("path", {d: low, fill: lowFill}), svg("path", {d: tall, fill: tallFill})),
    line(carriers(city).map(path => `M${within(path, player.from, player.to).map(place).join(" ")}`).join(""), carrierStyle), flightLines(city, flown, place), present);
  const element = drawing(width, Math.ceil(y.from + axisDepth + keys.height),
    svg("g", {transform: `translate(${left - 50})`}, leftAxis(y, 50, 50, "y, north (m)")), bottomAxis(x, y.from, y.from, "x, east (m)"),
    map, svg("rect", {...frame, fill: "none", stroke: "#b9c0c8"}), keys.element);
  map.addEventListener("click", event => {
    const corner = element.getBoundingClientRect();
    const distances = city.flights.map(path => positionAt(path, player.time)).map(p => Math.hypot(corner.left + x.at(p.x) - event.clientX, corner.top + y.at(p.y) - event.clientY));
    player.seek(player.time, distances.indexOf(rangeOf(distances)[0]));
  });
  return {element, moveOn: () => present.replaceChildren(...dronesNow(city, x, y), ...bodiesNow(city, x, y))};
}

/** The paths of the stations and surfaces that move, but for relays, whose paths are drawn by their backhaul's route. @param {City} city */
const carriers = ({world, scene, bodies}) => bodies.filter((path, i) =>
  scene.bodies[i].kind !== "blocker" && !world.relays.includes(i) && path.some(p => p.x !== path[0].x || p.y !== path[0].y));

/** @param {Waypoint[]} path @param {number} start @param {number} end */
const within = (path, start, end) => [positionAt(path, start), ...path.slice(indexAt(path, start, p => p.t) + 1, indexAt(path, end, p => p.t) + 1), positionAt(path, end)];

/** @param {City} city @returns {Key[]} */
function cityKeys(city) {
  const {world, scene, track} = city;
  const used = new Set(track.timelines.flatMap(timeline => timeline.stretches.route));
  /** @type {Key[]} */
  const keys = world.routes.flatMap((route, i) => used.has(i) ? [[route.name, lineSample(strokeOf(i))]] : []);
  if (used.has(-1)) keys.push(["no route", lineSample(strokeOf(-1))]);
  keys.push(["outage", mark(shapes.cross, 0, 0, outageStyle)], [world.noun, mark(shapes.drone, 0, 0, {fill: faint})],
    [`shadowed ${world.noun}`, mark(shapes.drone, 0, 0, {fill: "#fff", stroke: faint, "stroke-width": 2})], ["beam", lineSample({stroke: colourOf(0), "stroke-width": 5, opacity: 0.3})], ["blocked sight line", lineSample(cutStyle)]);
  for (const kind of new Set(scene.bodies.map(body => body.kind))) keys.push([kind, mark(bodyStyles[kind].shape, 0, 0, bodyStyles[kind].style)]);
  if (carriers(city).length) keys.push(["path of a station or surface", lineSample(carrierStyle)]);
  if (scene.buildings.tall) keys.push([`building over ${scene.height} m`, patchSample(tallFill)]);
  if (scene.buildings.low) keys.push([`building up to ${scene.height} m`, patchSample(lowFill)]);
  return keys;
}

/** A drone's flight in the player's span, cut where its route changes. @param {City} city @param {number} drone */
function piecesOf({track, flights, player}, drone) {
  return runsOf(unpack(track.timelines[drone]).stretches, s => s.route).filter(run => run.end > player.from && run.start < player.to)
    .map(run => ({route: run.value, points: within(flights[drone], Math.max(run.start, player.from), Math.min(run.end, player.to))}));
}

/** @param {Map<number, string>} paths by route @param {number} route @param {string} more */
const extend = (paths, route, more) => paths.set(route, (paths.get(route) ?? "") + more);

/** @param {City} city @param {number[]} flown @param {(p: Waypoint) => string} place */
function flightLines(city, flown, place) {
  const {player} = city;
  const layer = (/** @type {number[]} */ drones, /** @type {number} */ weight, /** @type {number} */ opacity) => {
    const paths = new Map(), crosses = [];
    for (const drone of drones) {
      for (const piece of piecesOf(city, drone)) extend(paths, piece.route, `M${piece.points.map(place).join(" ")}`);
      for (const {start, length} of unpack(city.track.timelines[drone]).outages) {
        if (start + length >= player.from && start <= player.to) crosses.push(`M${place(positionAt(city.flights[drone], start))}m-2.5-2.5l5 5m0-5l-5 5`);
      }
    }
    return svg("g", {opacity}, ...[...paths].map(([route, d]) => line(d, {...strokeOf(route), "stroke-width": weight})), line(crosses.join(""), {stroke: alarm, "stroke-width": 1.3}));
  };
  const tangled = sum(piecesOf(city, player.drone).map(piece => piece.points.length)) > 200; // then it fades, so that the drones show
  return svg("g", {}, layer(flown.filter(drone => drone !== player.drone), 1.2, tangled ? 0.15 : 0.6), layer([player.drone], tangled ? 0.8 : 2.2, tangled ? 0.35 : 1));
}

/** The station that a shadowed terminal can't see. A relay doesn't count for shadows, unless it is a backhaul's donor. @param {World} world @param {number} drone @param {Route|undefined} route */
function shadowing({drones, relays, routes}, drone, route) {
  const counts = (/** @type {Route} */ r) => drone >= drones.length - relays.length || !relays.includes(r.nodes[0]);
  return (route && counts(route) ? route : routes.find(r => !relays.includes(r.nodes[0])))?.nodes[0] ?? 0;
}

/** The links that are up on the way to a terminal, from its own back through any relays. @param {City} city @param {number} drone @returns {{drone: number, route: number}[]} */
function linksTo(city, drone) {
  const {world, track, player} = city, {stretch: {route}, out} = linkAt(unpack(track.timelines[drone]), player.time);
  const relay = world.relays.indexOf(world.routes[route]?.nodes[0]);
  return [...route < 0 || out ? [] : [{drone, route}], ...relay < 0 ? [] : linksTo(city, world.drones.length - world.relays.length + relay)];
}

/** @param {City} city @param {Scale} x @param {Scale} y */
function dronesNow(city, x, y) {
  const {world, track, player, flights, bodies} = city;
  const place = (/** @type {Waypoint[]} */ path) => (p => point(x.at(p.x), y.at(p.y)))(positionAt(path, player.time));
  const anchors = bodies.map(place), crowded = world.drones.length > 50, dot = crowded ? shapes.speck : shapes.drone;
  const hops = (/** @type {number} */ route, /** @type {number} */ drone) => `M${world.routes[route].nodes.map(node => anchors[node]).join(" ")} ${place(flights[drone])}`;
  const beams = new Map(), lit = new Map(), dark = new Map();
  const chosen = linksTo(city, player.drone).map(({route, drone}) =>
    line(hops(route, drone), {stroke: colourOf(route), "stroke-width": 5, opacity: 0.4, "stroke-linecap": "round", "data-hops": world.routes[route].name}));
  let crosses = "";
  flights.forEach((path, drone) => {
    const {stretch, out} = linkAt(unpack(track.timelines[drone]), player.time), route = world.routes[stretch.route], here = place(path);
    if (route && !out) extend(beams, stretch.route, beams.has(stretch.route) ? `M${anchors[route.nodes[route.nodes.length - 1]]} ${here}` : hops(stretch.route, drone));
    if (out) crosses += `M${here}m-5-5l10 10m0-10l-10 10`; else extend(stretch.shadow >= 0.5 ? dark : lit, stretch.route, `M${here}${dot}`);
    if (drone === player.drone && stretch.shadow >= 0.5) chosen.push(line(`M${anchors[shadowing(world, drone, route)]} ${here}`, cutStyle));
  });
  const p = positionAt(flights[player.drone], player.time), leftward = x.at(p.x) > (x.from + x.to) / 2;
  chosen.push(mark(shapes.ring, x.at(p.x), y.at(p.y), {fill: "none", stroke: ink, "stroke-width": 1.5}));
  return [
    ...[...beams].map(([route, d]) => line(d, {stroke: colourOf(route), "stroke-width": crowded ? 0.5 : 3, opacity: crowded ? 0.25 : 0.16})), ...chosen,
    ...[...lit].map(([route, d]) => svg("path", {d, fill: colourOf(route), stroke: crowded ? undefined : "#fff"})),
    ...[...dark].map(([route, d]) => svg("path", {d, fill: "#fff", stroke: colourOf(route), "stroke-width": crowded ? 1 : 2})),
    line(crosses, {...outageStyle, "stroke-width": crowded ? 1.2 : 3, "data-out": ""}),
    haloed(`${shortened(world.drones[player.drone], 130)}, ${Math.round(p.z)} m`, x.at(p.x) + (leftward ? -12 : 12), y.at(p.y) - 8, {"text-anchor": leftward ? "end" : "start", "font-weight": "bold"}),
    haloed(instant(player.time), x.from + 8, y.to + 16),
  ];
}

/** @param {City} city @param {Scale} x @param {Scale} y */
function bodiesNow({scene, bodies, player}, x, y) {
  return scene.bodies.flatMap(({name, kind}, i) => {
    const p = positionAt(bodies[i], player.time), sign = mark(bodyStyles[kind].shape, x.at(p.x), y.at(p.y), bodyStyles[kind].style);
    return kind === "blocker" ? [sign] : [sign, haloed(shortened(name, 70), x.at(p.x), y.at(p.y) + (kind === "station" ? 19 : -12), {"text-anchor": "middle"})];
  });
}

/** @param {City} city @param {number[]} flown @returns {Rows} */
function flightRows(city, flown) {
  const rows = flown.flatMap(drone => piecesOf(city, drone).flatMap(({route, points}) =>
    points.map(p => [city.world.drones[drone], city.world.routes[route]?.name, p.t, p.x, p.y, p.z])));
  return [["drone", "route", "time_s", "x_m", "y_m", "z_m"], ...rows];
}
