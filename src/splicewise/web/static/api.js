// Talks to the server. Addresses are relative, so the page also works below a proxy's prefix.

import { h } from "./dom.js";

/** A message, the field that it belongs beside, and the line there that may be a title. */
export class Problem extends Error {
  constructor(message, field, titleLine) {
    super(message);
    Object.assign(this, { field, titleLine });
  }
}

async function request(path, body) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, post).catch(() => {
    throw new Problem("The server does not answer. Is “splicewise serve” still running?");
  });
  if (response.ok) return response;
  const { error, field, title_line } = await response.json().catch(() => ({}));
  const message = error ?? `The server failed (${response.status}); its log says why.`;
  throw new Problem(message, field, title_line);
}

export const call = async (name, body) => (await request(`api/${name}`, body)).json();
export const example = async (name) => (await request(`examples/${name}`)).text();

/** The bases of each sequence, by name. */
export async function readSequences(sequence) {
  const { rows } = await call("sequences", { sequence });
  return new Map(rows.map(({ name, bases }) => [name, bases]));
}

export async function download(name, body, format) {
  const response = await request(`api/${name}`, { ...body, format });
  const [, file] = response.headers.get("Content-Disposition").match(/"(.*)"/);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Runs an asynchronous function one call at a time. A call that a later one overtakes never
 * settles, and is dropped if it has not begun, so a held key cannot flood the server.
 */
export function latestOnly(work) {
  let [latest, running] = [0, null];
  return (...values) =>
    new Promise((resolve, reject) => {
      const turn = ++latest;
      const ifLatest = (next) => (value) => turn === latest && next(value);
      const begin = () => work(...values).then(ifLatest(resolve), ifLatest(reject));
      running = Promise.resolve(running).then(ifLatest(begin));
    });
}
