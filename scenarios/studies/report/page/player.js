// The instant, the span and the drone that the figures show, and the bar that moves them.

/**
 * @typedef {{building: number, blocker: number, name: string, height: number, from: number[], to: number[]}} Marked
 *   What is in the way of the chosen outage, and the hop that it cuts as [x, y, z]. It is one of the city's buildings or
 *   one of the moving blockers, and the other index is -1.
 */

class Player {
  drone = 0;
  playing = false;
  frame = 0;
  /** @type {(() => void)[]} */
  onTime = [];
  /** Called when the span or the drone changes. @type {(() => void)[]} */
  onView = [];
  /** @type {Marked|null} */
  marked = null;
  /** @type {(() => void)[]} */
  onMark = [];

  /** Called when the user stops at an instant, with the track that led there if one did. @type {((track?: Track) => void)[]} */
  onStop = [];

  /** @param {number} end @param {number} start */
  constructor(end, start = 0) {
    this.start = this.from = this.time = start;
    this.end = this.to = end;
    this.duration = end - start;
  }

  /** @param {number} time */
  seek(time, drone = this.drone, span = this.to - this.from) {
    this.time = clamp(time, this.start, this.end);
    const moved = Math.abs(span - (this.to - this.from)) > 1e-9 || this.time < this.from || this.time > this.to;
    if (moved) {
      this.from = clamp(this.time - span * (this.playing ? 0.1 : 0.5), this.start, this.end - span);
      this.to = Math.max(this.from + span, this.time);
    }
    if (moved || drone !== this.drone) {
      this.drone = drone;
      this.onView.forEach(listener => listener());
    }
    this.onTime.forEach(listener => listener());
  }

  /** Stops at an instant of a drone's. @param {number} time @param {number} drone @param {Track} [track] */
  goTo(time, drone, track) {
    this.playing = false;
    this.seek(time, drone);
    this.onStop.forEach(listener => listener(track));
  }

  /** @param {Marked|null} marked */
  mark(marked) {
    this.marked = marked;
    this.onMark.forEach(listener => listener());
  }

  /** @param {number} factor */
  zoom(factor) {
    this.seek(this.time, this.drone, Math.min(this.duration, Math.max(1e-3, (this.to - this.from) / factor)));
  }

  /** @param {() => number} speed simulated seconds in a real one */
  toggle(speed) {
    this.playing = !this.playing;
    cancelAnimationFrame(this.frame);
    let last = performance.now();
    const step = () => {
      if (!this.playing) return;
      const now = performance.now(), time = this.time + speed() * (now - last) / 1000;
      [last, this.playing, this.frame] = [now, time < this.end, requestAnimationFrame(step)];
      this.seek(time);
    };
    this.seek(this.playing && this.time >= this.end ? this.start : this.time);
    step();
  }
}

/** The share of the span in view by which each key moves the slider. */
const sliderSteps = new Map([["ArrowRight", 0.01], ["ArrowUp", 0.01], ["ArrowLeft", -0.01], ["ArrowDown", -0.01], ["PageUp", 0.1], ["PageDown", -0.1]]);

/** @param {Element} parent @param {Player} player @param {() => string} status */
function transport(parent, player, status) {
  const bar = box(parent, "card transport"), controls = box(bar, "controls");
  const speeds = [0.01, 0.1, 1, 10, 100, 1000].filter(speed => speed <= Math.max(1, player.duration / 2));
  const play = button("Play", () => player.toggle(() => speeds[speed.selectedIndex]), {class: "play"});
  const slider = html("input", {type: "range", min: String(player.start), max: String(player.end), step: "any", "aria-label": "Time"});
  const zoomOut = button("Zoom out", () => player.zoom(1 / 4)), output = html("output");
  controls.append(play, slider, button("Zoom in", () => player.zoom(4)), zoomOut);
  const speed = menu(controls, "Speed", speeds.map(value => `${value}×`), () => {}, speeds.findLastIndex(value => value <= Math.max(1, player.duration / 30)));
  bar.append(output);
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  slider.addEventListener("keydown", event => {
    const share = sliderSteps.get(event.key);
    if (!share) return;
    event.preventDefault();
    player.seek(player.time + share * (player.to - player.from));
  });
  player.onTime.push(() => {
    slider.value = String(player.time);
    slider.ariaValueText = instant(player.time);
    play.textContent = player.playing ? "Pause" : "Play";
    zoomOut.disabled = player.to - player.from > player.duration - 1e-9;
    output.ariaLive = player.playing ? "off" : "polite";
    output.textContent = `${instant(player.time)} · ${status()}`;
  });
}
