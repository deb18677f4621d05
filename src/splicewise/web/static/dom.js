// Every element is made here. Strings only ever become text, never markup.

const present = (children) => children.flat(Infinity).filter((c) => c || c === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's children, leaving out those that are false or empty. */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export const h = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const card = (...children) => h("div", { class: "card" }, children);

/** A labelled menu that acts at once. `choices` are pairs of a value and its text. */
export function menu(label, choices, onchange, chosen = choices[0][0]) {
  const select = h("select", { onchange: () => onchange(select.value) }, options(choices));
  select.value = chosen;
  return h("label", { class: "menu" }, h("span", null, label), select);
}

export const options = (choices) => choices.map(([value, text]) => h("option", { value }, text));

/** Pairs of a name and a value, side by side. */
export const facts = (...pairs) =>
  h(
    "dl",
    { class: "facts" },
    present([pairs.map((p) => p && h("div", null, h("dt", null, p[0]), h("dd", null, p[1])))]),
  );

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
