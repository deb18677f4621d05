// Builds the views, shows the one that the address names, and keeps their work across reloads.

import { call } from "./api.js";
import { h } from "./dom.js";
import { recall, store } from "./storage.js";
import { checkView } from "./views/check.js";
import { exonsView } from "./views/exons.js";
import { factorsView } from "./views/factors.js";
import { mutationView } from "./views/mutation.js";
import { sitesView } from "./views/sites.js";
import { variantView } from "./views/variant.js";

const main = document.querySelector("main");
const nav = document.querySelector("nav");
// In the order of the menu. The first is shown if the address names none.
const makers = {
  variant: variantView,
  sites: sitesView,
  check: checkView,
  exons: exonsView,
  mutation: mutationView,
  factors: factorsView,
};
const views = new Map();

const current = () => views.get(location.hash.slice(1).split("?")[0]) ?? [...views.values()][0];

function show() {
  for (const view of views.values()) {
    view.element.hidden = view !== current();
    view.link.ariaCurrent = view === current() ? "page" : null;
  }
  document.title = `${current().title} · Splicewise`;
}

/** Carries a site from one view over to another, and runs it there. */
function open(name, values) {
  history.pushState(null, "", `#${name}`);
  show();
  views.get(name).run(values);
}

/** If the browser lacks room, the steps that could be undone go first. */
function keep() {
  const states = (steps) => Object.fromEntries([...views].map(([name, v]) => [name, v.save(steps)]));
  return store(states(true)) || store(states(false));
}

/** Anywhere on the page: a browser would otherwise leave it to show the file. */
function drop(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") current().drop(event);
}

try {
  const settings = await call("settings");
  const saved = recall();
  document.querySelector("#version").append(` ${settings.version}`);
  for (const [name, make] of Object.entries(makers)) {
    const view = make(settings, open);
    view.element.dataset.view = name;
    view.link = h("a", { href: `#${name}` }, view.title);
    views.set(name, view);
    nav.append(view.link);
    main.append(view.element);
    if (saved[name]) view.restore(saved[name]);
  }
  const visit = () => (show(), current().resume());
  addEventListener("hashchange", visit);
  addEventListener("dragover", drop);
  addEventListener("drop", drop);
  // A phone may end a hidden page without notice. Work too large to keep gets the browser's warning.
  document.addEventListener("visibilitychange", keep);
  addEventListener("beforeunload", (event) => keep() || event.preventDefault());
  visit();
} catch (error) {
  main.append(h("p", { class: "error", role: "alert" }, error.message));
}
