// The page of a batch: each metric against each swept key, and over two, with the other keys held.

/**
 * @typedef {{key: string, words: string, labels: string[], conditions: string[], numbers: number[], cells: Axis, columns: string[][], note: string}} SweptKey
 * @typedef {{policy: number, series: number, place: number[], seeds: number}} Cell A combination: its place on each key.
 * @typedef {{estimates: Record<"mean"|"low"|"high"|"seeds_needed", Numbers>, less: string, panels: Panel[], heat: Panel, colour: Axis}} Plotted
 *   A metric's estimates, with a row for each cell, and its panels without their points.
 * @typedef {{name: string, policies: string[], names: string[], keys: SweptKey[], cells: Cell[], means: Record<string, Plotted>, differences: Record<string, Plotted>}} Study
 * @typedef {{studies: Study[], measures: Measure[], headings: string[]}} Batch
 * @typedef {{study: Study, paired: () => boolean, each: (draw: (plotted: Plotted, rows: (cells: number[]) => () => Rows) => void) => void}} BatchView
 *   `each` goes through the metrics that are chosen.
 */

/** A study's sections are made once, so that their menus keep what was chosen in them. @param {Element} main @param {Batch} batch */
function showBatch(main, {studies, measures, headings}) {
  const controls = box(main, "controls"), body = main.appendChild(html("div"));
  const which = studies.length > 1 ? menu(controls, "Study", studies.map(study => study.name), () => show()) : undefined;
  const chosen = metricMenu(controls, measures, () => show());
  const view = studies.some(study => study.policies.length > 1) ? menu(controls, "Show", ["means", "paired differences from the first policy"], () => show()) : undefined;
  const pages = studies.map(study => {
    const element = html("div"), paired = () => view?.selectedIndex === 1;
    /** @type {BatchView} */
    const shown = {study, paired, each: draw => chosen().forEach(measure => {
      const plotted = (paired() ? study.differences : study.means)[measure.name];
      draw(plotted, cells => () => estimateRows(study, measure, plotted, cells, headings));
    })};
    const sections = study.keys.length ? study.keys.map((_, key) => sweepSection(element, shown, key)) : [policySection(element, shown)];
    return {study, element, sections: study.keys.length > 1 ? [...sections, heatSection(element, shown)] : sections};
  });
  const show = () => {
    const {study, element, sections} = pages[which?.selectedIndex ?? 0];
    if (view?.selectedIndex === 1 && study.policies.length === 1) return body.replaceChildren(html("p", {}, `${study.name} has one policy, so it has no differences.`));
    body.replaceChildren(element);
    sections.forEach(redraw => redraw());
  };
  show();
}

/** The cells that lie where the keys not free are held. @param {BatchView} view @param {number[]} free @param {number[]} held */
const slice = ({study, paired}, free, held) => study.cells
  .flatMap((cell, i) => (cell.policy > 0 || !paired()) && cell.place.every((at, key) => free.includes(key) || at === held[key]) ? [i] : []);

/** Adds a menu for each key that is not free. @param {Element} controls @param {Study} study @param {number[]} free @param {number[]} held @param {() => void} changed */
function holdMenus(controls, study, free, held, changed) {
  study.keys.forEach((key, i) => {
    if (free.includes(i)) return;
    const select = menu(controls, `At ${key.words}`, key.labels, () => {
      held[i] = select.selectedIndex;
      changed();
    }, held[i]);
  });
}

/** @param {Study} study @param {number[]} free @param {number[]} held */
const conditionsOf = (study, free, held) => study.keys.flatMap((key, i) => free.includes(i) ? [] : [key.conditions[held[i]]]);

/** @param {Study} study @param {Measure} measure @param {Plotted} plotted @param {number[]} cells @param {string[]} headings @returns {Rows} */
function estimateRows(study, measure, {estimates: {mean, low, high, seeds_needed}, less}, cells, headings) {
  const keyCells = (/** @type {(key: number) => number} */ row) => study.keys.flatMap((key, k) => key.columns.map(column => column[row(k)]));
  return [[...headings, "study", ...keyCells(() => 0)], ...cells.map(i => {
    const {policy, place, seeds} = study.cells[i];
    return [measure.name, measure.unit, study.policies[policy], less, seeds, mean[i], low[i], high[i], seeds_needed[i], study.name, ...keyCells(k => 1 + place[k])];
  })];
}

/** Gives a series the estimates of some cells. @param {Series} series @param {Plotted} plotted @param {number[]} cells @param {number[]} places @param {boolean} inRows @returns {Series} */
function filled(series, {estimates: {mean, low, high}}, cells, places, inRows) {
  const means = cells.map(i => mean[i]);
  return {...series, x: inRows ? means : places, y: inRows ? places : means, low: cells.map(i => low[i]), high: cells.map(i => high[i])};
}

/** Each section returns what draws it again. @param {Element} parent @param {BatchView} view @param {number} index of the key */
function sweepSection(parent, view, index) {
  const {study} = view, {words, numbers} = study.keys[index], held = [...study.cells[0].place], placeOf = (/** @type {number} */ i) => study.cells[i].place[index];
  parent.append(html("h2", {}, `${numbers.length ? "Against" : "By"} ${words}`));
  const controls = box(parent, "controls"), grid = box(parent, "grid");
  const show = () => {
    const cells = slice(view, [index], held).sort((a, b) => placeOf(a) - placeOf(b)), subtitle = conditionsOf(study, [index], held).join(". ");
    refill(grid, () => view.each((plotted, rows) => {
      const blank = plotted.panels[index], series = blank.series?.map((s, place) => {
        const own = cells.filter(i => study.cells[i].series === place);
        return filled(s, plotted, own, own.map(i => numbers[placeOf(i)] ?? placeOf(i)), !numbers.length);
      });
      chartFigure(grid, {...blank, subtitle, series}, rows(cells));
    }));
  };
  holdMenus(controls, study, [index], held, show);
  return show;
}

/** For a study that sweeps nothing but policies. @param {Element} parent @param {BatchView} view */
function policySection(parent, view) {
  const grid = box(parent, "grid");
  return () => refill(grid, () => view.each((plotted, rows) => {
    const [blank] = plotted.panels, cells = slice(view, [], []);
    chartFigure(grid, {...blank, series: blank.series?.map(s => filled(s, plotted, cells, cells.map(i => view.study.cells[i].policy - Number(view.paired())), true))}, rows(cells));
  }));
}

/** @param {Element} parent @param {BatchView} view */
function heatSection(parent, view) {
  parent.append(html("h2", {}, "Over two keys"));
  const {study} = view, controls = box(parent, "controls"), holds = box(parent, "controls"), grid = box(parent, "grid"), held = [...study.cells[0].place], free = [0, 1];
  const show = () => {
    policy.options[0].disabled = view.paired() && study.names.length === study.policies.length; // the baseline differs from itself by nothing
    policy.selectedIndex = Math.max(policy.selectedIndex, Number(policy.options[0].disabled));
    const [across, up] = free.map(key => study.keys[key]), cells = slice(view, free, held).filter(i => study.cells[i].series === policy.selectedIndex);
    const subtitle = [`Policy: ${study.names[policy.selectedIndex]}`, ...conditionsOf(study, free, held)].join(". ");
    refill(grid, () => view.each((plotted, rows) => {
      const [x, y] = [across, up].map(key => key.labels.map((_, place) => place)), values = Array(x.length * y.length).fill(null);
      for (const i of cells) values[study.cells[i].place[free[1]] * x.length + study.cells[i].place[free[0]]] = plotted.estimates.mean[i];
      const note = across.note + up.note + plotted.heat.note;
      chartFigure(grid, {...plotted.heat, subtitle, note, x: across.cells, y: up.cells, map: {colour: plotted.colour, x, y, values}}, rows(cells));
    }));
  };
  const chooseKeys = (/** @type {number} */ changed) => {
    if (menus[0].selectedIndex === menus[1].selectedIndex) menus[1 - changed].selectedIndex = free[changed];
    menus.forEach((select, i) => free[i] = select.selectedIndex);
    holds.replaceChildren();
    holdMenus(holds, study, free, held, show);
    show();
  };
  const policy = menu(controls, "Policy", study.names, show);
  const menus = ["Across", "Up"].map((title, i) => menu(controls, title, study.keys.map(key => key.words), () => chooseKeys(i), i));
  holdMenus(holds, study, free, held, show);
  return show;
}
