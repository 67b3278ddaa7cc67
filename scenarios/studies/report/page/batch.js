// The page of a batch: each metric against each swept key, the other keys held.

/**
 * @typedef {{name: string, labels: string[], numbers: number[]|null, log: boolean}} Axis A swept key, or several that move together.
 * @typedef {{policy: number, place: number[], seeds: number}} Cell A combination: its place on each axis.
 * @typedef {Record<string, Record<"mean"|"low"|"high"|"seeds_needed"|"constant", (number|null)[]>>} Estimates By metric, with a row for each cell.
 * @typedef {{name: string, policies: string[], axes: Axis[], cells: Cell[], estimates: Estimates, differences: Estimates}} Study
 * @typedef {{studies: Study[], measures: Measure[]}} Batch
 * @typedef {Cell & Interval} Point
 */

/** @param {Element} main @param {Batch} batch */
function showBatch(main, {studies, measures}) {
  const controls = box(main, "controls"), body = main.appendChild(html("div"));
  const which = studies.length > 1 ? menu(controls, "Study", studies.map(study => study.name), () => show()) : undefined;
  const chosen = metricMenu(controls, measures, () => show());
  const view = studies.some(study => study.policies.length > 1) ? menu(controls, "Show", ["means", "paired differences from the first policy"], () => show()) : undefined;
  const show = () => {
    let study = studies[which?.selectedIndex ?? 0], shown = chosen();
    if (view?.selectedIndex) [study, shown] = [{...study, estimates: study.differences}, shown.map(measure => asDifference(measure, study.policies[0]))];
    const held = study.cells[0].place;
    body.replaceChildren();
    study.axes.forEach((_, axis) => sweepSection(body, study, shown, axis, held));
    if (study.axes.length > 1) heatSection(body, study, shown, held);
    if (!study.axes.length) policySection(body, study, shown);
    body.append(html("p", {class: "note"}, "Marks are means over seeds, and bars their 95% intervals. " +
      "A mark has no bar where its seeds are too few, or too alike, to trust one; the figure's CSV says how many it needs."));
  };
  show();
}

/** @param {Measure} measure @param {string} baseline @returns {Measure} */
const asDifference = (measure, baseline) => ({...measure, title: `${measure.title}, less ${baseline}'s`, unit: measure.unit.replace("%", "points"), baseline});

/** A metric's estimates in the cells that lie where the axes not free are held. @param {Study} study @param {Measure} measure @param {number[]} free @param {number[]} held @returns {Point[]} */
function slice(study, measure, free, held) {
  const {mean, low, high, seeds_needed, constant} = study.estimates[measure.name];
  return study.cells.flatMap((cell, i) => cell.place.every((at, axis) => free.includes(axis) || at === held[axis])
    ? [{...cell, mean: mean[i], low: low[i], high: high[i], seeds_needed: seeds_needed[i] || null, same_on_every_seed: !!constant[i]}] : []);
}

/** Adds a menu for each axis that is not free. @param {Element} controls @param {Study} study @param {number[]} free @param {number[]} held @param {() => void} changed */
function holdMenus(controls, study, free, held, changed) {
  study.axes.forEach((axis, i) => {
    if (free.includes(i)) return;
    const select = menu(controls, `at ${axis.name}`, axis.labels, () => {
      held[i] = select.selectedIndex;
      changed();
    }, held[i]);
  });
}

/** @param {Study} study @param {number[]} free @param {number[]} held */
const heldAt = (study, free, held) => study.axes.flatMap((axis, i) => free.includes(i) ? [] : [`${axis.name} = ${axis.labels[held[i]]}`]);

/** @param {Study} study @param {Measure} measure @param {Point[]} points @returns {Rows} */
const pointRows = (study, measure, points) => [["policy", ...study.axes.map(axis => axis.name), "metric", "less_policy", "seeds", "mean", "low", "high", "seeds_needed"],
  ...points.map(p => [study.policies[p.policy], ...p.place.map((at, axis) => study.axes[axis].labels[at]), measure.name, measure.baseline, p.seeds, p.mean, p.low, p.high, p.seeds_needed])];

/** @param {Element} parent @param {Study} study @param {Measure[]} measures @param {number} index of the axis @param {number[]} start */
function sweepSection(parent, study, measures, index, start) {
  const axis = study.axes[index], held = [...start];
  parent.append(html("h2", {}, `Against ${axis.name}`));
  const controls = box(parent, "controls"), grid = box(parent, "grid");
  const show = () => {
    grid.replaceChildren();
    for (const measure of measures) {
      const points = slice(study, measure, [index], held), place = (/** @type {Point} */ p) => p.place[index];
      const conditions = heldAt(study, [index], held), inRows = !axis.numbers && study.policies.length === 1 && !conditions.length; // where whole names fit
      figure(grid, {
        name: `${measure.name}-by-${axis.name}`, title: measure.title, rows: () => pointRows(study, measure, points),
        draw: width => inRows ? drawRows(points, p => axis.labels[place(p)], measure, width) : drawSweep(study.policies, measure, axis, points, place, conditions, width),
      });
    }
  };
  holdMenus(controls, study, [index], held, show);
  show();
}

/** For a study that sweeps nothing but policies. @param {Element} parent @param {Study} study @param {Measure[]} measures */
function policySection(parent, study, measures) {
  const grid = box(parent, "grid");
  for (const measure of measures) {
    const points = slice(study, measure, [], []);
    figure(grid, {name: measure.name, title: measure.title, rows: () => pointRows(study, measure, points), draw: width => drawRows(points, p => study.policies[p.policy], measure, width)});
  }
}

/** @param {Point[]} points @param {(p: Point) => string} nameOf @param {Measure} measure @param {number} width */
function drawRows(points, nameOf, measure, width) {
  const scaled = (/** @type {number|null} */ value) => value === null ? null : value * measure.scale;
  const rows = points.map(p => ({...p, name: nameOf(p), mean: scaled(p.mean), low: scaled(p.low), high: scaled(p.high), seeds: [], verdict: ""}));
  return drawIntervals(rows, false, titleOf(measure), width);
}

/** @param {Axis} axis @param {number} from @param {number} to @returns {Scale} from a place on the axis */
function sweepScale({labels, numbers, log}, from, to) {
  if (!numbers) return nameScale(labels, from, to);
  const scale = scaleOver(numbers, log, from, to), at = (/** @type {number} */ place) => scale.at(numbers[place]);
  /** @type {Scale["ticks"]} */
  const ticks = [];
  labels.forEach((text, value) => {
    const last = ticks.at(-1);
    if (!last || at(value) - at(last.value) > (widthOf(text) + widthOf(last.text)) / 2 + 8) ticks.push({value, text});
  });
  return {at, ticks, from, to};
}

/**
 * @param {string[]} policies @param {Measure} measure @param {Axis} axis @param {Point[]} points
 * @param {(p: Point) => number} place @param {string[]} conditions @param {number} width
 */
function drawSweep(policies, measure, axis, points, place, conditions, width) {
  const log = callsForLog(points.map(p => p.mean)), sign = (/** @type {number} */ i) => seriesShapes[i % seriesShapes.length];
  const values = points.flatMap(p => [p.mean, log && (p.low ?? 0) < (p.mean ?? 0) / 10 ? null : p.low, p.high]).map(value => value === null ? null : value * measure.scale);
  /** @type {Key[]} */
  const keys = policies.map((name, i) => [name, lineSample(axis.numbers ? strokeOf(i) : {}), mark(sign(i), 0, 0, {fill: colourOf(i)})]);
  return chart(width, {
    xTitle: axis.name + (axis.log ? " (log)" : ""), yTitle: titleOf(measure) + (log ? ", log" : ""),
    x: (from, to) => sweepScale(axis, from, to), y: (from, to) => scaleOver(values, log, from, to, 44),
    keys: [...keys, ...conditions.map(text => /** @type {Key} */ ([text]))],
  }, (x, y) => policies.flatMap((_, policy) => {
    const own = points.filter(p => p.policy === policy).sort((a, b) => place(a) - place(b));
    const dodge = (policy - (policies.length - 1) / 2) * Math.min(axis.numbers ? 2 : 12, 36 / policies.length);
    const at = (/** @type {Point} */ p, /** @type {number|null} */ value) => value === null ? "" : point(x.at(place(p)) + dodge, y.at(value * measure.scale));
    const curve = own.map((p, i) => p.mean === null ? "" : `${i && own[i - 1].mean !== null ? "L" : "M"}${at(p, p.mean)}`).join("");
    const bars = own.map(p => p.low === null || p.high === null ? "" : `M${at(p, p.low)}m-3 0h6m-3 0L${at(p, p.high)}m-3 0h6`).join("");
    return [line(axis.numbers ? curve : "", strokeOf(policy)), line(bars, {stroke: colourOf(policy), "stroke-width": 1.2}),
      ...own.filter(p => p.mean !== null).map(p => svg("path", {d: `M${at(p, p.mean)}${sign(policy)}`, fill: colourOf(policy), stroke: "#fff", "stroke-width": 0.6},
        svg("title", {}, `${policies[policy]}, ${axis.labels[place(p)]}: ${number((p.mean ?? 0) * measure.scale, 4)} ${measure.unit}`)))];
  }));
}
