// The page of a comparison.

/**
 * @typedef {{panel: Panel, rows: Rows}} ArmChart
 * @typedef {{name: string, verdict: string[], table: string[][], differences: Record<string, ArmChart>}} Baseline
 * @typedef {{world: World, tracks: Track[], seed: number, measures: Measure[], means: Record<string, ArmChart>, baselines: Baseline[]}} Comparison
 */

/** @param {Element} main @param {Comparison} comparison */
function showComparison(main, comparison) {
  const {world, tracks} = comparison, paired = tracks.length > 1;
  showEstimates(main, comparison);

  const section = main.appendChild(html("section", {}, html("h2", {}, `The same flights: seed ${comparison.seed}`)));
  const player = new Player(world.duration), controls = box(section, "controls");
  const refresh = () => [...player.onView, ...player.onTime].forEach(listener => listener());
  const menus = (paired ? ["A", "B"] : ["Policy"]).map((letter, i) => menu(controls, letter, tracks.map(track => track.name), refresh, i));
  const shown = () => menus.map(select => tracks[select.selectedIndex]);
  transport(section, player, () => world.drones[player.drone] +
    shown().map(track => `\n${track.name}: ${describeLink(world, track.timelines[player.drone], player.time)}`).join(""));
  timelinesFigure(section, world, player, shown, paired ? "SNR under two policies" : "SNR against the best possible", 4);
  player.seek(world.duration / 2);
}

/** Each arm's means, beside its differences from the baseline that is chosen. @param {Element} main @param {Comparison} comparison */
function showEstimates(main, {measures, means, baselines}) {
  main.append(html("h2", {}, baselines.length ? "Means and paired differences" : "Means"));
  const controls = box(main, "controls"), verdict = document.querySelector(".verdict"), differences = html("div", {class: "card differences"});
  const which = baselines.length ? menu(controls, "Baseline", baselines.map(baseline => baseline.name), () => show()) : undefined;
  const chosen = metricMenu(controls, measures, () => show());
  if (verdict) main.append(verdict, differences); // under the menu that changes them
  const grid = box(main, which ? "pair" : "grid");
  const show = () => {
    const baseline = which && baselines[which.selectedIndex];
    if (baseline) {
      verdict?.replaceChildren(...baseline.verdict.map(sentence => html("li", {}, sentence)));
      differences.replaceChildren(
        html("div", {class: "scroll", tabindex: 0, role: "region", "aria-label": "Paired differences"}, html("table", {}, ...baseline.table.map((row, i) => tableRow(i ? "td" : "th", row)))),
        html("p", {class: "note"}, "Brackets hold a 95% interval, or the seeds that one needs. A star marks a difference that is clear after Holm's correction for the number of policies."));
    }
    refill(grid, () => chosen().flatMap(({name}) => baseline ? [means[name], baseline.differences[name]] : [means[name]])
      .forEach(({panel, rows}) => chartFigure(grid, panel, () => rows)));
  };
  show();
}
