// Scales and axes for the drawings that follow the player: the timelines and the map.

/** @typedef {{at: (value: number) => number, ticks: {value: number, text: string}[], from: number, to: number}} Scale Onto pixels. */

/** Its ticks are about `spacing` pixels apart. @param {number} low @param {number} high @param {number} from @param {number} to @returns {Scale} */
function linearScale(low, high, from, to, spacing = 64) {
  const at = Plot.scaleLinear([low, high], [from, to]);
  return {at, ticks: at.ticks(Math.max(2, 0.9 * Math.abs(to - from) / spacing)).map(value => ({value, text: number(value, 10)})), from, to};
}

/** @param {Scale} x @param {number} top of its grid lines @param {number} bottom @param {string} title */
const bottomAxis = (x, top, bottom, title) => svg("g", {"text-anchor": "middle", fill: faint},
  line(x.ticks.map(tick => `M${point(x.at(tick.value), top)}V${bottom + 4}`).join(""), {stroke: rule}),
  line(`M${x.from} ${bottom}H${x.to}`, {stroke: faint}),
  ...x.ticks.map(tick => label(tick.text, x.at(tick.value), bottom + 16)),
  label(shortened(title, x.to - x.from), (x.from + x.to) / 2, bottom + 33, {fill: ink}));

/** @param {Scale} y @param {number} left @param {number} right of its grid lines @param {string} title */
const leftAxis = (y, left, right, title) => svg("g", {"text-anchor": "end", fill: faint},
  line(y.ticks.map(tick => `M${point(left - 3, y.at(tick.value))}H${right}`).join(""), {stroke: rule}),
  ...y.ticks.map(tick => label(tick.text, left - 6, y.at(tick.value) + 4)),
  sideTitle(title, y.from - y.to + 10, (y.from + y.to) / 2));

/** Set in smaller type before it is cut. @param {string} title @param {number} room @param {number} middle */
function sideTitle(title, room, middle) {
  const shrink = clamp(room / widthOf(title), 0.8, 1);
  return label(shortened(title, room / shrink + 1), -middle, 11, {transform: "rotate(-90)", "text-anchor": "middle", fill: ink, "font-size": 12 * shrink});
}

/** How far a bottom axis reaches under its plot. */
const axisDepth = 42;
