// The list of outages, from which the user chooses one to have explained.

/**
 * @typedef {{outages: Explained[], first_accesses: Explained[], outage_count: number, first_access_count: number, explanation_lacks: string[]}} Explanation
 * @typedef {{track: Track, why: Explanation, terminals: number[]}} Links Those of one run. The terminals are those of its outages and then of its first accesses.
 * @typedef {{outage: Outage, drone: number, why: Explained}} Listed
 */

/** Adds the list and the explanation, and returns the longest outage after first access. @param {Element} parent @param {World} world @param {Links[]} runs @param {Player} player */
function showOutages(parent, world, runs, player) {
  const lists = runs.map(links => listedOf(world, links)), controls = box(parent, "controls"), place = box(parent, "stack"), explain = whyCard(parent, world, player);
  /** @type {Map<Listed, HTMLButtonElement>} */
  let buttons = new Map();
  const shown = () => select?.selectedIndex ?? 0;
  const list = () => {
    buttons = new Map();
    place.replaceChildren(outageCard(world, runs[shown()].why, lists[shown()], buttons, row => player.goTo(row.outage.start, row.drone)));
  };
  const choose = () => {
    const {track, why} = runs[shown()], {outage} = linkAt(unpack(track.timelines[player.drone]), player.time);
    const begun = lists[shown()].find(row => row.drone === player.drone && row.outage.start === player.time); // the one before may reach a microsecond into it
    const chosen = begun ?? lists[shown()].find(row => row.outage === outage), own = chosen && buttons.get(chosen);
    buttons.forEach(other => other.ariaCurrent = String(other === own));
    if (own) reveal(own);
    explain(chosen?.why, outage, why.explanation_lacks);
  };
  const select = runs.length > 1 ? menu(controls, "Outages", runs.map(links => links.track.name), () => [list, choose].forEach(update => update()), 1) : controls.remove();
  player.onStop.push(track => {
    if (select && track && track !== runs[shown()].track) {
      select.selectedIndex = runs.findIndex(links => links.track === track);
      list();
    }
    choose();
  });
  list();
  const longest = lists[shown()].find(row => row.why.lost_route !== null);
  return longest && {start: longest.outage.start, drone: longest.drone};
}

/** Also puts each on its timeline, where it is exact even if the others are merged. @param {World} world @param {Links} links @returns {Listed[]} */
function listedOf(world, {track, why, terminals}) {
  return [...why.outages, ...why.first_accesses].map((own, i) => {
    const lost = world.causes.map(({name}) => [name, own.causes.find(share => share.cause === name)?.duration_s ?? 0]);
    const order = Number(own.causes.map(share => 1 + world.causes.findIndex(cause => cause.name === share.cause)).join(""));
    const outage = {start: Math.max(track.timelines[terminals[i]].start, Math.round(1e6 * own.start_s) / 1e6), length: own.duration_s, count: 1, order, ...Object.fromEntries(lost)};
    unpack(track.timelines[terminals[i]]).listed.push(outage);
    return {outage, drone: terminals[i], why: own};
  });
}

/** @param {World} world @param {Explanation} why @param {Listed[]} rows @param {Map<Listed, HTMLButtonElement>} buttons @param {(row: Listed) => void} choose */
function outageCard(world, why, rows, buttons, choose) {
  const losses = rows.slice(0, why.outages.length), accesses = rows.slice(why.outages.length);
  const heading = (/** @type {Listed[]} */ some, /** @type {string} */ all, /** @type {number} */ count) => some.length < count ? `The ${some.length} longest of ${all}` : `${all}, longest first`;
  const title = losses.length ? heading(losses, counted(why.outage_count, "outage"), why.outage_count) : `No outage${accesses.length ? " after first access" : ""}`;
  const table = (/** @type {Listed[]} */ some) => html("div", {class: "scroll", tabindex: -1}, oneTabStop(html("table", {},
    tableRow("th", ["from", world.noun, "length", "lost route", "blocker", "causes, in order"]), ...some.map(row => {
      const {outage, drone, why: own} = row, go = html("button", {type: "button", "aria-label": `Explain: ${own.title}`}, instant(outage.start));
      const element = tableRow("td", [go, phrases(world.drones[drone], / /), duration(outage.length), own.lost_route ?? "none yet", phrases(own.in_the_way, / (?=\([^(]*$)/), phrases(causesOf(world, outage), /(?<=,) /)]);
      element.addEventListener("click", () => choose(row));
      buttons.set(row, go);
      return element;
    }))));
  const csv = () => [["drone", "start_s", "length_s", "lost_route", "first_cause", ...world.causes.map(cause => `${cause.name}_s`), "first_access", "blocker", "blocker_kind", "blocker_height_m"],
    ...rows.map(({outage, drone, why: own}) => [world.drones[drone], own.start_s, own.duration_s, own.lost_route, own.causes[0].cause, ...world.causes.map(cause => outage[cause.name]),
      Number(own.lost_route === null), own.blocker?.name, own.blocker?.kind, own.blocker?.height_m])];
  const count = why.first_access_count, firsts = heading(accesses, `${count.toLocaleString("en-GB")} first ${count === 1 ? "access" : "accesses"}`, count);
  return html("figure", {class: "card outages", "data-figure": "longest-outages"},
    html("figcaption", {}, html("h3", {}, title), csvButton("longest-outages", title, csv)), losses.length ? table(losses) : "",
    accesses.length ? html("details", losses.length ? {} : {open: ""}, html("summary", {}, firsts), table(accesses)) : "");
}

/** A text whose lines break between its phrases where they can. @param {string} text @param {RegExp} space between them */
const phrases = (text, space) => html("span", {class: "phrases"}, ...text.split(space).flatMap((phrase, i) => [i ? " " : "", html("span", {}, phrase)]));

/** Makes a table's buttons one stop of the Tab key, with ↑, ↓, Home and End to move among them. @param {HTMLTableElement} table */
function oneTabStop(table) {
  const buttons = [...table.querySelectorAll("button")], stopAt = (/** @type {EventTarget|null} */ own) => buttons.forEach(other => other.tabIndex = other === own ? 0 : -1);
  stopAt(buttons[0]);
  table.addEventListener("focusin", event => stopAt(event.target));
  table.addEventListener("keydown", event => {
    const at = buttons.findIndex(own => own === event.target), to = new Map([["ArrowUp", at - 1], ["ArrowDown", at + 1], ["Home", 0], ["End", buttons.length - 1]]).get(event.key);
    if (to === undefined) return;
    event.preventDefault();
    buttons[to]?.focus();
  });
  return table;
}

/** Scrolls a list, and never the page, until one of its rows shows. @param {Element} element */
function reveal(element) {
  const list = element.closest(".scroll"), row = element.closest("tr")?.getBoundingClientRect();
  if (!list || !row) return;
  const {top, bottom} = list.getBoundingClientRect(), header = list.querySelector("tr")?.offsetHeight ?? 0;
  list.scrollTop += Math.min(row.top - top - header, Math.max(0, row.bottom - bottom));
}
