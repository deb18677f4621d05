// Keeps work across reloads, in this tab alone: session storage ends when the tab is closed.

const KEY = `splicewise ${location.pathname}`;
const LONG = 1000; // characters; the same long text often stands in several places

/** Returns whether the browser had room. If not, nothing is left, rather than older work. */
export function store(state) {
  const texts = new Map();
  const once = (_, value) => {
    if (typeof value !== "string" || value.length < LONG) return value;
    if (!texts.has(value)) texts.set(value, texts.size);
    return { longText: texts.get(value) };
  };
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify([JSON.stringify(state, once), ...texts.keys()]));
    return true;
  } catch {
    return false;
  }
}

export function recall() {
  try {
    const [state, ...texts] = JSON.parse(sessionStorage.getItem(KEY));
    return JSON.parse(state, (_, value) => texts[value?.longText] ?? value);
  } catch {
    return {}; // a first visit, or storage is switched off
  }
}
