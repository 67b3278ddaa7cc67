// A run as a stage: flights by route and, at the player's instant, drones, beams and blockage.

/**
 * @typedef {Radio & {path: Table, facing: Table|null, width: number, height: number}} Fixture Stations come first, then surfaces. Only a blocker has a size.
 * @typedef {{extent: Extent, height: number, buildings: Prisms, bodies: Fixture[], flights: Table[], thinned: boolean}} Scene
 * @typedef {{world: World, scene: Scene, track: Track, player: Player, flights: Waypoint[][], bodies: Waypoint[][], facings: Waypoint[][],
 *   buildings: Building[], logs: {drones: Log[], bodies: Log[]}, meetings: Fliers["meetings"]}} City
 */

const carrierStyle = {stroke: ink, "stroke-width": 0.8, "stroke-dasharray": "1 2", "data-carriers": ""};
const cutStyle = {stroke: alarm, "stroke-width": 2, "stroke-dasharray": "2 3"};
const rayStyle = {stroke: alarm, "stroke-width": 2.5, "data-ray": ""}, commandStyle = {stroke: "#7b2fbe", "stroke-width": 2.2, "data-commands": ""};
/** @type {Record<string, Look>} */
const runLooks = {
  marked: {shape: shapes.wedge, style: {fill: alarm, stroke: "#fff"}},
  encounter: {shape: shapes.bowTie, style: {fill: alarm, stroke: "#fff"}},
};

/** @param {Element} parent @param {Run} run @param {Player} player @param {() => number[]} page */
function cityFigure(parent, {world, scene, track, fliers}, player, page) {
  /** @type {City} */
  const city = {
    world, scene, track, player, flights: scene.flights.map(rowsOf), bodies: scene.bodies.map(body => rowsOf(body.path)),
    facings: scene.bodies.map(body => body.facing ? rowsOf(body.facing) : []), buildings: buildingsOf(scene.buildings), logs: {drones: [], bodies: []},
    meetings: fliers?.meetings ?? [],
  };
  const logged = fliers ? [...fliers.listed, ...fliers.others] : [];
  for (const flier of logged) city.logs[flier.kind === "drone" ? "drones" : "bodies"][flier.index] = logOf(flier);
  const choices = [() => world.drones.map((_, i) => i), page, () => [player.drone]], {noun} = world, paths = noun === "drone" ? "Flights" : "Paths";
  const legs = sum(city.flights.map(path => path.length)), flown = () => choices[whose.selectedIndex]();
  const views = new Views(parent, {
    title: `${paths} by route`, extent: scene.extent, height: scene.height, prisms: scene.buildings, buildings: city.buildings,
    points: [...city.flights, ...city.bodies.filter((_, i) => scene.bodies[i].kind !== "blocker")].flat(),
    note: `${paths} cover the timelines' span, without wobble. Click a ${noun} to choose it.` +
      (scene.thinned ? ` ${paths} are thinned, so positions and facings are rough, but for where the longest outages start.` : "") +
      (logged.some(flier => flier.thinned) ? " Commands are thinned, so the one shown may not be the latest." : ""),
    still: () => flightsLayer(city, flown()), now: unit => presentLayer(city, unit), keys: () => cityKeys(city), rows: () => flightRows(city, flown()),
  });
  views.offerToFollow("Follow", () => positionAt(city.flights[player.drone], player.time));
  const tangle = world.drones.length <= 24 && legs <= 600 ? 0 : legs / world.drones.length <= 60 ? 1 : 2;
  const whose = menu(views.controls, `${paths} of`, [`all ${noun}s`, `the ${noun}s with timelines`, `the chosen ${noun}`], () => views.renew(), tangle);
  player.onView.push(() => views.renew());
  player.onMark.push(() => {
    views.renew();
    const sign = views.still().marks.get(runLooks.marked)?.[0] ?? presentLayer(city, 1).marks.get(runLooks.marked)?.[0];
    if (sign) views.reveal(sign);
  });
  player.onTime.push(() => views.request());
}

/** The paths of the stations and surfaces that move, but for relays, whose paths are drawn by their backhaul's route. @param {City} city */
const carriers = ({world, scene, bodies}) => bodies.filter((path, i) =>
  scene.bodies[i].kind !== "blocker" && !world.relays.includes(i) && path.some(p => p.x !== path[0].x || p.y !== path[0].y || p.z !== path[0].z));

/** @param {Waypoint[]} path @param {number} start @param {number} end */
const within = (path, start, end) => [positionAt(path, start), ...path.slice(indexAt(path, start, p => p.t) + 1, indexAt(path, end, p => p.t) + 1), positionAt(path, end)];

/** @param {City} city @returns {Key[]} */
function cityKeys(city) {
  const {world, scene, track, player} = city;
  const used = new Set(track.timelines.flatMap(timeline => timeline.stretches.route));
  /** @type {Key[]} */
  const keys = world.routes.flatMap((route, i) => used.has(i) ? [[route.name, lineSample(strokeOf(i))]] : []);
  if (used.has(-1)) keys.push(["no route", lineSample(strokeOf(-1))]);
  keys.push(["outage", mark(shapes.cross, 0, 0, outageStyle)], [world.noun, mark(shapes.drone, 0, 0, {fill: faint})],
    [`shadowed ${world.noun}`, mark(shapes.drone, 0, 0, {fill: "#fff", stroke: faint, "stroke-width": 2})], ["beam", lineSample({stroke: colourOf(0), "stroke-width": 5, opacity: 0.3})], ["blocked sight line", lineSample(cutStyle)]);
  keys.push(...bodyKeys(scene.bodies));
  if (carriers(city).length) keys.push(["path of a station or surface", lineSample(carrierStyle)]);
  if (Object.values(city.logs).flat().some(log => log.commands.length)) keys.push(["commanded velocity", arrowSample(commandStyle)]);
  if (city.meetings.length) keys.push(["near miss or collision", lookSample(runLooks.encounter)]);
  if (player.marked) keys.push(["the chosen outage's blocker, and the hop that it cuts", patchSample(markedFill), lineSample({stroke: alarm, "stroke-width": 2.5})]);
  return keys;
}

/** A drone's flight in the player's span, cut where its route changes. @param {City} city @param {number} drone */
function piecesOf({track, flights, player}, drone) {
  return runsOf(unpack(track.timelines[drone]).stretches, s => s.route).filter(run => run.end > player.from && run.start < player.to)
    .map(run => ({route: run.value, points: within(flights[drone], Math.max(run.start, player.from), Math.min(run.end, player.to))}));
}

/** Makes each route's style once, so that all that has it is drawn together. @template T @param {(route: number) => T} make @returns {(route: number) => T} */
function byRoute(make) {
  /** @type {T[]} */
  const made = [];
  return route => made[route + 1] ??= make(route);
}

/** @param {City} city @param {number[]} flown */
function flightsLayer(city, flown) {
  const {player, player: {marked}} = city, layer = new Layer();
  const add = (/** @type {number[]} */ drones, /** @type {number} */ weight, /** @type {number} */ opacity) => {
    const style = byRoute(route => ({...strokeOf(route), "stroke-width": weight, opacity}));
    const cross = {shape: "m-2.5-2.5l5 5m0-5l-5 5", style: {stroke: alarm, "stroke-width": 1.3, opacity}};
    for (const drone of drones) {
      for (const piece of piecesOf(city, drone)) layer.stroke(style(piece.route), piece.points);
      for (const {start, length} of unpack(city.track.timelines[drone]).outages) {
        if (start + length >= player.from && start <= player.to) layer.sign(cross, {at: positionAt(city.flights[drone], start)});
      }
    }
  };
  const tangled = sum(piecesOf(city, player.drone).map(piece => piece.points.length)) > 200; // then it fades, so that the drones show
  for (const path of carriers(city)) layer.stroke(carrierStyle, within(path, player.from, player.to));
  add(flown.filter(drone => drone !== player.drone), 1.2, tangled ? 0.15 : 0.5);
  add([player.drone], tangled ? 0.8 : 2.2, tangled ? 0.35 : 1);
  for (const {time, name, collision, position} of city.meetings.filter(m => player.from <= m.time && m.time <= player.to)) {
    const at = positionOf(position);
    layer.sign(runLooks.encounter, {at, describe: () => [`${collision ? "Collision" : "Near miss"} of ${name}`, `at ${instant(time)}`, describePlace(at)]});
  }
  if (marked) {
    layer.stroke(rayStyle, [marked.from, marked.to].map(positionOf));
    layer.building = city.buildings.find(building => building.index === marked.building);
  }
  if (layer.building) {
    const corners = layer.building.rings[0], middle = (/** @type {"x"|"y"} */ axis) => sum(rangeOf(corners.map(p => p[axis]))) / 2;
    layer.sign(runLooks.marked, {at: {x: middle("x"), y: middle("y"), z: layer.building.height}, label: markedLabel(player), strong: true});
  }
  return layer;
}

/** @param {Player} player */
const markedLabel = ({marked}) => marked ? `${shortened(marked.name, 130)}, ${number(marked.height)} m` : "";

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

/** @param {City} city @param {number} unit metres in a pixel */
function presentLayer(city, unit) {
  const layer = new Layer(), anchors = city.bodies.map(path => positionAt(path, city.player.time));
  layer.captions = [instant(city.player.time), ...flierCaptions(city)];
  addDrones(layer, city, anchors, unit);
  addBodies(layer, city, anchors, unit);
  return layer;
}

/** @param {Layer} layer @param {City} city @param {Vector[]} anchors @param {number} unit */
function addDrones(layer, city, anchors, unit) {
  const {world, track, player, player: {time}, flights, logs} = city, places = flights.map(path => positionAt(path, time));
  const crowded = world.drones.length > 50, shape = crowded ? shapes.speck : shapes.drone, firstBackhaul = world.drones.length - world.relays.length;
  const hops = (/** @type {number} */ route, /** @type {number} */ drone) => [...world.routes[route].nodes.map(node => anchors[node]), places[drone]];
  const beam = byRoute(route => ({stroke: colourOf(route), "stroke-width": crowded ? 0.5 : 1.9, opacity: crowded ? 0.25 : 0.3}));
  const lit = byRoute(route => ({shape, style: {fill: colourOf(route), stroke: crowded ? undefined : "#fff"}}));
  const dark = byRoute(route => ({shape, style: {fill: "#fff", stroke: colourOf(route), "stroke-width": crowded ? 1 : 2}}));
  const crossed = {shape: "m-5-5l10 10m0-10l-10 10", style: {...outageStyle, "stroke-width": crowded ? 1.2 : 3, "data-out": ""}};
  places.forEach((at, drone) => {
    const {stretch: {route, shadow}, out} = linkAt(unpack(track.timelines[drone]), time), chosen = drone === player.drone, name = world.drones[drone];
    const log = logs.drones[drone], carrier = logs.bodies[world.relays[drone - firstBackhaul]];
    if (route >= 0 && !out) layer.stroke(beam(route), hops(route, drone).slice(layer.strokes.has(beam(route)) ? -2 : 0)); // a route's first hops are drawn once
    if (chosen && shadow >= 0.5) layer.stroke(cutStyle, [anchors[shadowing(world, drone, world.routes[route])], at]);
    if (chosen || !crowded) layer.plumb(at);
    if (log && (chosen || !crowded)) addCommand(layer, at, log, time, unit);
    layer.sign(out ? crossed : (shadow >= 0.5 ? dark : lit)(route), {
      at, strong: chosen, label: chosen ? labelOf(name, at) : undefined, choose: () => player.seek(player.time, drone),
      describe: () => [name, describePlace(at), describeLink(world, track.timelines[drone], time), ...describeLog(log ?? carrier, time)],
    });
  });
  for (const {route, drone} of linksTo(city, player.drone)) {
    layer.stroke({stroke: colourOf(route), "stroke-width": 5, opacity: 0.5, "stroke-linecap": "round", "data-hops": world.routes[route].name}, hops(route, drone));
  }
  layer.sign(chosenLook, {at: places[player.drone]});
}

/** @param {Layer} layer @param {City} city @param {Vector[]} anchors @param {number} unit */
function addBodies(layer, {scene, facings, logs, player}, anchors, unit) {
  const {time, marked} = player, firstBlocker = scene.bodies.findIndex(body => body.kind === "blocker");
  scene.bodies.forEach((body, i) => {
    const {name, kind, width, height} = body, at = anchors[i], log = logs.bodies[i];
    if (kind === "blocker") {
      const inTheWay = marked?.blocker === i - firstBlocker;
      layer.solids.push({kind: "screen", at, width, height});
      layer.sign(inTheWay ? runLooks.marked : bodyLooks.blocker, {
        at, label: inTheWay ? markedLabel(player) : undefined, strong: true,
        describe: () => [name, `blocker, ${number(width)} m wide and ${number(height)} m tall`, `its centre is ${describePlace(at)}`],
      });
      return;
    }
    const facing = positionAt(facings[i], Math.min(time, facings[i][facings[i].length - 1].t));
    if (log) addCommand(layer, at, log, time, unit);
    layer.radio(body, facing, unit, {at, more: () => describeLog(log, time)});
  });
}

/** The velocity that a flier was last commanded, and what is left of its battery. @param {Log|undefined} log @param {number} time */
function readLog(log, time) {
  const c = log && readingAt(log.commands, time), charge = log ? chargeAt(log, time) : null;
  return {command: c && {t: c.t, x: c.vx, y: c.vy, z: c.vz}, charge: charge === null ? undefined : `${charge.toFixed(1)}%`};
}

/** @param {Vector} velocity */
const speedOf = ({x, y, z}) => Math.hypot(x, y, z);

/** @param {Layer} layer @param {Vector} at @param {Log} log @param {number} time @param {number} unit */
function addCommand(layer, at, log, time, unit) {
  const {command} = readLog(log, time), pixelsPerSpeed = 7;
  if (command && speedOf(command) > 0) layer.arrow(commandStyle, at, command, (10 + pixelsPerSpeed * speedOf(command)) * unit, 9 * unit);
}

/** @param {Log|undefined} log @param {number} time */
function describeLog(log, time) {
  const {command: c, charge} = readLog(log, time);
  const told = c ? [`commanded ${speedOf(c).toFixed(1)} m/s at ${instant(c.t)}:`, `${number(c.x)} east, ${number(c.y)} north, ${number(c.z)} up`] : [];
  return [...told, ...charge ? [`battery ${charge}`] : []];
}

/** A line for each of a few fliers: the chosen drone, and then the stations and surfaces. @param {City} city */
function flierCaptions({world, scene, logs, player}) {
  const fliers = [{name: world.drones[player.drone], log: logs.drones[player.drone]}, ...scene.bodies.map(({name}, i) => ({name, log: logs.bodies[i]}))];
  return fliers.flatMap(({name, log}) => {
    const {command, charge} = readLog(log, player.time), parts = [command && `commanded ${speedOf(command).toFixed(1)} m/s`, charge && `battery ${charge}`].filter(Boolean);
    return parts.length ? [`${shortened(name, 90)}: ${parts.join(", ")}`] : [];
  }).slice(0, 4);
}

/** @param {City} city @param {number[]} flown @returns {Rows} */
function flightRows(city, flown) {
  const rows = flown.flatMap(drone => piecesOf(city, drone).flatMap(({route, points}) =>
    points.map(p => [city.world.drones[drone], city.world.routes[route]?.name, p.t, p.x, p.y, p.z])));
  return [["drone", "route", "time_s", "x_m", "y_m", "z_m"], ...rows];
}
