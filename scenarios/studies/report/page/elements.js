// Elements and controls. Text only ever enters the page as a text node or an attribute's value.

/**
 * @typedef {Record<string, string|number|undefined>} Attributes
 * @typedef {Node|string} Child
 */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(typeof value === "number" ? Number(value.toFixed(2)) : value));
  }
  element.append(...children);
  return element;
}

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Attributes} attributes @param {...Child} children */
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @template {keyof SVGElementTagNameMap} K @param {K} tag @param {Attributes} attributes @param {...Child} children */
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Adds a div to a parent, and returns it. @param {Element} parent @param {string} kind its class */
const box = (parent, kind) => parent.appendChild(html("div", {class: kind}));

/** @param {string} text @param {() => void} action @param {Attributes} attributes */
function button(text, action, attributes = {}) {
  const element = html("button", {type: "button", ...attributes}, text);
  element.addEventListener("click", action);
  return element;
}

/** Adds a labelled list to choose from. @param {Element} parent @param {string} label @param {string[]} choices @param {() => void} changed */
function menu(parent, label, choices, changed, chosen = 0) {
  const select = html("select", {name: label}, ...choices.map(choice => html("option", {}, choice)));
  select.selectedIndex = chosen;
  select.addEventListener("change", changed);
  parent.append(html("label", {}, html("span", {}, label), select));
  return select;
}

/** Adds a menu of metrics, and returns what gives those chosen. @param {Element} parent @param {Measure[]} measures @param {() => void} changed */
function metricMenu(parent, measures, changed) {
  const select = menu(parent, "Metrics", ["the main ones", "all", ...measures.map(measure => measure.unit ? `${measure.title} (${measure.unit})` : measure.title)], changed);
  return () => measures.filter((measure, i) => [measure.headline, true][select.selectedIndex] ?? i === select.selectedIndex - 2);
}
