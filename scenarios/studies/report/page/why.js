// Why a link was lost: what was in the way, a side view along the ray, the handoffs and each step. The words come with the data.

/**
 * @typedef {{time_s: number, route: string, from: string, to: string, backhaul: boolean, from_m: number[], to_m: number[]}} Hop
 * @typedef {{name: string, base_m: number, top_m: number, near_m: number, far_m: number, cuts_m: number[][]}} Silhouette
 * @typedef {Silhouette & {kind: "building"|"moving", index: number, height_m: number, hop: Hop}} Blocker
 * @typedef {{time_s: number, until_s?: number, kind: string, text: string}} Step
 * @typedef {{drone: string, start_s: number, from: string, to: string, outcome: string, duration_s: number|null, ping_pong: boolean}} ListedHandoff
 * @typedef {{drone: string, start_s: number, duration_s: number, causes: {cause: string, duration_s: number}[], lost_route: string|null, title: string, in_the_way: string,
 *   summary: string, blocker: Blocker|null, side_view: (Hop & {buildings: Silhouette[]})|null, handoffs: ListedHandoff[], steps: Step[]}} Explained
 */

/** Adds the card, and returns what fills it for an outage that may not have been explained. @param {Element} parent @param {World} world @param {Player} player */
function whyCard(parent, world, player) {
  const card = parent.appendChild(html("section", {class: "card why", "aria-label": "Why the link was lost"}));
  /** @type {Explained|undefined} */
  let shown;
  return (/** @type {Explained|undefined} */ why, /** @type {Outage|undefined} */ outage, /** @type {string[]} */ lacks) => {
    if (why && why === shown) return;
    shown = why;
    card.replaceChildren(html("header", {}, html("h3", {"aria-live": "polite"}, why?.title ?? "Why a link was lost")));
    if (why) explainOutage(card, why, player);
    else card.append(html("p", {}, outage ? unexplained(world, outage, player.drone) : "Choose an outage from the list, or on a timeline."));
    card.append(...lacks.map(lack => html("p", {class: "note"}, lack)));
    player.mark(why?.blocker ? markOf(why.blocker) : null);
  };
}

/** @param {Blocker} blocker @returns {Marked} */
const markOf = ({kind, index, name, height_m, hop}) =>
  ({building: kind === "building" ? index : -1, blocker: kind === "moving" ? index : -1, name, height: height_m, from: hop.from_m, to: hop.to_m});

/** @param {World} world @param {Outage} outage @param {number} drone */
const unexplained = (world, outage, drone) => `${world.drones[drone]}: ${describeOutage(world, outage)}. This page explains only the outages that it lists. ` +
  `For this one, give a trace to skybeam replay with --drone, --from ${(Math.floor(1e3 * outage.start) / 1e3).toFixed(3)}s and --to ${(Math.ceil(1e3 * (outage.start + outage.length) + 1) / 1e3).toFixed(3)}s.`;

/** @param {Element} card @param {Explained} why @param {Player} player */
function explainOutage(card, why, player) {
  const {side_view: view, handoffs, steps} = why, drone = player.drone;
  const at = (/** @type {number} */ time) => button(`${time.toFixed(4)} s`, () => {
    player.playing = false;
    player.seek(time, drone);
  });
  card.append(html("p", {}, why.summary));
  if (view) figure(card, {
    name: "side-view", title: `Side view from ${view.from} to ${view.to} at ${instant(view.time_s)}`, draw: width => drawSideView(view, why.blocker, width), print: {columns: 1, caption: ""},
    rows: () => [["object", "distance_m", "until_m", "base_m", "top_m"], [view.from, 0, 0, view.from_m[2], view.from_m[2]],
      ...[...view.buildings, ...why.blocker?.kind === "moving" ? [why.blocker] : []].flatMap(b => b.cuts_m.map(cut => [b.name, ...cut, b.base_m, b.top_m])),
      [view.to, groundLength(view), groundLength(view), view.to_m[2], view.to_m[2]]],
  });
  if (handoffs.length) card.append(html("h4", {}, "Handoffs"), html("div", {class: "scroll handoffs"}, oneTabStop(html("table", {},
    tableRow("th", ["start", "from", "to", "outcome", "after"]), ...handoffs.map(h => fill(tableRow("td", [
      at(h.start_s), shortened(h.drone === why.drone ? h.from : `${h.from} (backhaul)`, 150), shortened(h.to, 150), h.outcome + (h.ping_pong ? ", ping-pong" : ""),
      h.duration_s === null ? "–" : duration(h.duration_s)]), {"data-outcome": h.outcome}, []))))));
  card.append(html("h4", {}, "Causes, and what the policy knew, probed and decided"), oneTabStop(html("table", {class: "steps"},
    ...steps.map(step => fill(tableRow("td", [at(step.time_s), step.text + (step.until_s && step.kind !== "cause" ? ` Until ${step.until_s.toFixed(4)} s.` : "")]),
      {"data-kind": step.kind, class: step.time_s < why.start_s ? "before" : undefined}, [])))));
}

/** @param {Hop} hop */
const groundLength = ({from_m: a, to_m: b}) => Math.hypot(b[0] - a[0], b[1] - a[1]);

const skylineFill = "#b9c0c8", besideStyle = {fill: alarm, "fill-opacity": 0.16, stroke: alarm, "stroke-dasharray": "3 2"};

/** The vertical plane through a hop. A ray often clips only a corner, so all of the blocker is outlined. @param {Hop & {buildings: Silhouette[]}} view @param {Blocker|null} blocker @param {number} width */
function drawSideView(view, blocker, width) {
  const length = groundLength(view), [low, high] = [view.from_m[2], view.to_m[2]], margin = Math.max(1, 0.04 * length), bottom = 190;
  const y = linearScale(0, Math.max(1, low, high, blocker?.top_m ?? 0, ...view.buildings.map(b => b.top_m)), bottom, blocker ? 42 : 24, 36), x = linearScale(-margin, length + margin, 48, width - 8);
  const across = (/** @type {number} */ distance) => clamp(x.at(distance), x.from, x.to), ground = (/** @type {number} */ height) => y.at(Math.max(0, height));
  const slab = (/** @type {Silhouette} */ b, /** @type {number[]} */ [near, far], least = 1.5) =>
    boxPath(across(near), Math.max(across(far), across(near) + least), ground(b.base_m), Math.min(ground(b.top_m), ground(b.base_m) - least));
  const cuts = (/** @type {Silhouette} */ b, /** @type {Attributes} */ style, least = 1.5) =>
    svg("path", {d: b.cuts_m.map(cut => slab(b, cut, least)).join(""), ...style}, svg("title", {}, `${b.name}, up to ${number(b.top_m)} m`));
  const end = (/** @type {string} */ name, /** @type {number} */ distance, /** @type {number} */ height, /** @type {number} */ side) => {
    const text = `${shortened(name, 0.3 * width)}, ${number(height)} m`;
    const rise = (y.at(height) - y.at(side > 0 ? high : low)) * Math.min(1, widthOf(text) / Math.max(1, x.at(length) - x.at(0))); // of the ray, along the label
    const lift = rise > 0 && y.at(height) <= bottom - 16 ? 15 : -9 - clamp(rise - 4, 0, 40);
    return [mark(shapes.dot, x.at(distance), y.at(height), {fill: ink, stroke: "#fff"}), haloed(text, x.at(distance) - 4 * side, y.at(height) + lift, {"text-anchor": side > 0 ? "start" : "end"})];
  };
  /** @type {Key[]} */
  const keys = [["line of sight", lineSample({stroke: ink, "stroke-width": 1.5})]];
  const marks = [];
  if (view.buildings.length) keys.push(["building under the line", patchSample(skylineFill)]);
  if (blocker) {
    const text = `${shortened(blocker.name, 0.45 * width)}, ${number(blocker.height_m)} m ${blocker.kind === "moving" ? "tall" : "high"}`, half = 0.6 * widthOf(text);
    const [near, far] = blocker.cuts_m[0] ?? [blocker.near_m, blocker.far_m], middle = across((near + far) / 2);
    keys.push(["blocker", patchSample(alarm)]);
    if (blocker.kind === "building") keys.push(["its part beside the line", svg("rect", {x: -8, y: -6, width: 16, height: 12, ...besideStyle})]);
    marks.push(svg("path", {d: slab(blocker, [blocker.near_m, blocker.far_m]), ...besideStyle}), cuts(blocker, {fill: alarm, "data-blocker": ""}, 3),
      line(`M${middle} 17V${ground(blocker.top_m)}`, {stroke: alarm, "stroke-width": 0.7}), label(text, clamp(middle, half, width - half), 13, {"text-anchor": "middle", "font-weight": "bold", fill: alarm}));
  }
  const key = legend(keys, width, bottom + 40);
  return drawing(width, bottom + 40 + key.height, leftAxis(y, x.from, x.to, "height (m)"), bottomAxis(x, bottom, bottom, `distance over the ground from ${view.from} (m)`),
    ...view.buildings.map(b => cuts(b, {fill: skylineFill})), ...marks,
    line(`M${point(x.at(0), y.at(low))} ${point(x.at(length), y.at(high))}`, {stroke: ink, "stroke-width": 1.5, "data-sight-line": ""}),
    ...end(view.from, 0, low, 1), ...end(view.to, length, high, -1), key.element);
}
