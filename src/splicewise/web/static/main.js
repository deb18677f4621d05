// Builds the five views, and shows the one that the address names.

import { call } from "./api.js";
import { h } from "./dom.js";
import { checkView } from "./views/check.js";
import { exonsView } from "./views/exons.js";
import { factorsView } from "./views/factors.js";
import { mutationView } from "./views/mutation.js";
import { sitesView } from "./views/sites.js";

const main = document.querySelector("main");
const nav = document.querySelector("nav");
const makers = {
  sites: sitesView,
  check: checkView,
  exons: exonsView,
  mutation: mutationView,
  factors: factorsView,
};
const views = new Map();

function show() {
  const current = views.get(location.hash.slice(1)) ?? views.get("sites");
  for (const view of views.values()) {
    view.element.hidden = view !== current;
    view.link.ariaCurrent = view === current ? "page" : null;
  }
  document.title = `${current.title} · Splicewise`;
}

/** Carries a site from one view over to another, and runs it there. */
function open(name, values) {
  history.pushState(null, "", `#${name}`);
  show();
  views.get(name).run(values);
}

try {
  const settings = await call("settings");
  document.querySelector("#version").append(` ${settings.version}`);
  for (const [name, make] of Object.entries(makers)) {
    const view = make(settings, open);
    view.element.dataset.view = name;
    view.link = h("a", { href: `#${name}` }, view.title);
    views.set(name, view);
    nav.append(view.link);
    main.append(view.element);
  }
  addEventListener("hashchange", show);
  show();
} catch (error) {
  main.append(h("p", { class: "error", role: "alert" }, error.message));
}
