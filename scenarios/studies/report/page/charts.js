// The charts of a whole run.

/** @param {Element} parent @param {Run} run */
function causeFigure(parent, {world, byCause}) {
  const pitch = 43, bottom = pitch * byCause.length + 5;
  figure(parent, {
    name: "outage-by-cause", title: "Outage by cause", note: "Each instant has one cause, so the bars add up to all outage.",
    rows: () => [["cause", "outage_fraction"], ...world.causes.map((cause, i) => [cause.name, byCause[i]])],
    draw(width) {
      const x = linearScale(0, 100 * (Math.max(...byCause) || 0.01), 6, width - 66);
      return drawing(width, bottom + axisDepth, bottomAxis(x, bottom, bottom, `share of the ${world.served}s' time (%)`), ...world.causes.flatMap((cause, i) => {
        const top = i * pitch, end = Math.max(x.at(100 * byCause[i]), x.from + Math.sign(byCause[i]));
        return [
          svg("text", {x: x.from, y: top + 13}, svg("tspan", {"font-weight": "bold"}, causeTitle(cause)), svg("tspan", {fill: faint, "font-size": 11}, ` ${cause.meaning}`)),
          svg("path", {d: boxPath(x.from, end, top + 19, top + 35), fill: alarm, opacity: 0.8}), label(`${number(100 * byCause[i])}%`, end + 5, top + 31),
        ];
      }));
    },
  });
}

/**
 * @param {Element} parent @param {Distribution[]} curves
 * @param {{name: string, unit: string, column: string, of: string, note: string}} spec
 */
function distributionFigure(parent, curves, {name, unit, column, of, note}) {
  const title = `Distribution of ${name}`, values = curves.flatMap(curve => curve.values.filter((_, i) => (curve.shares[i + 1] ?? 1) > 1e-3));
  const log = of !== "time" && callsForLog(values);
  if (!curves.length) return;
  figure(parent, {
    name, title, note,
    rows: () => [["curve", column, "cumulative_fraction"], ...curves.flatMap(curve => curve.values.map((value, i) => [curve.name, value, curve.shares[i]]))],
    draw: width => chart(width, {
      xTitle: `${name} (${unit})`, yTitle: `share of ${of} at or below`, keys: curves.length > 1 ? curves.map((curve, i) => [curve.name, lineSample(strokeOf(i))]) : [],
      x: (from, to) => scaleOver(log ? values : [0, ...values], log, from, to), y: (from, to) => linearScale(0, 1, from, to, 44),
    }, (x, y) => curves.map((curve, i) => line(
      `M${x.from} ${y.from} ${curve.values.map((value, j) => point(x.at(value), y.at(curve.shares[j]))).join(" ")}H${x.to}`, strokeOf(i)))),
  });
}

/** @param {Element} grid @param {World} world @param {Flows["windows"]} windows */
function windowFigure(grid, world, windows) {
  const names = windows.map(w => `${world.drones[w.drone]} ${w.name}`), all = windows.flatMap(w => w.segments);
  if (windows.length) figure(grid, {
    name: "window", title: "TCP's congestion window", note: "Of up to four flows, read every 100 ms and at each edge of an outage.",
    rows: () => [["drone", "flow", "time_s", "cwnd_segments"], ...windows.flatMap(w => w.times.map((time, i) => [world.drones[w.drone], w.name, time, w.segments[i]]))],
    draw: width => chart(width, {
      xTitle: "time (s)", yTitle: "segments", keys: names.map((name, i) => [name, lineSample(strokeOf(i))]),
      x: (from, to) => linearScale(0, world.duration, from, to), y: (from, to) => scaleOver([0, ...all], false, from, to, 44),
    }, (x, y) => windows.map((w, i) => line(`M${w.times.map((time, j) => point(x.at(time), y.at(w.segments[j]))).join(" ")}`, strokeOf(i)))),
  });
}
