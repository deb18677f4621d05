// A sequence under edit, with a cursor and a history. It works as a text editor does.

import { clamp } from "./dom.js";

/**
 * The cursor is the index of a base of the original, or its length. An edit is [index, inserted,
 * base]: the bases put in before that index, and the base that stands there now, "" if none.
 * `memory.edits` and `memory.cursor` are read, and kept up to date.
 */
export function draft(bases, memory) {
  const [past, future] = [[], []];
  let edits;

  const original = (index) => bases[index] ?? "";
  const at = (index) => edits.get(index) ?? ["", original(index)];
  const snapshot = () => ({ edits: memory.edits, cursor: memory.cursor });

  function adopt(state) {
    Object.assign(memory, state);
    edits = new Map(memory.edits.map(([index, ...edit]) => [index, edit]));
  }

  function put(index, inserted, base) {
    if (!inserted && base === original(index)) edits.delete(index);
    else edits.set(index, [inserted, base]);
  }

  /** Makes `change` one step of the history, if it changes anything. */
  const step =
    (change) =>
    (...values) => {
      const before = snapshot();
      change(...values);
      memory.edits = [...edits].map((edit) => edit.flat()).sort(([a], [b]) => a - b);
      if (String(memory.edits) === String(before.edits)) return;
      past.push(before);
      future.length = 0;
    };

  function travel(from, to) {
    if (!from.length) return;
    to.push(snapshot());
    adopt(from.pop());
  }

  function skipDeleted() {
    while (memory.cursor < bases.length && !at(memory.cursor)[1]) memory.cursor++;
  }

  function type(text, inserting) {
    for (const letter of text) {
      const [inserted, base] = at(memory.cursor);
      if (inserting || memory.cursor === bases.length) put(memory.cursor, inserted + letter, base);
      else (put(memory.cursor++, inserted, letter), skipDeleted());
    }
  }

  function deleteAhead() {
    skipDeleted();
    put(memory.cursor, at(memory.cursor)[0], "");
    skipDeleted();
  }

  function deleteBehind() {
    for (let index = memory.cursor; index >= 0; index--) {
      const [inserted, base] = at(index);
      if (base && index < memory.cursor) return put(index, inserted, "");
      if (inserted) return put(index, inserted.slice(0, -1), base);
    }
  }

  /** Edits that touch, as one: the stretch of the original, what replaces it, and their indexes. */
  function runs() {
    const found = [];
    for (const [index, inserted, base] of memory.edits) {
      if (found.at(-1)?.end !== index) found.push({ start: index, end: index, text: "", keys: [] });
      const run = found.at(-1);
      const changed = base !== original(index);
      run.text += inserted + (changed ? base : "");
      run.end += changed;
      run.keys.push(index);
    }
    return found;
  }

  function text() {
    let [edited, done] = ["", 0];
    for (const run of runs()) {
      edited += bases.slice(done, run.start) + run.text;
      done = run.end;
    }
    return edited + bases.slice(done);
  }

  adopt({ edits: memory.edits ?? [], cursor: memory.cursor ?? 0 });
  return {
    at,
    runs,
    text,
    moveTo: (index) => (memory.cursor = clamp(index, 0, bases.length)),
    type: step(type),
    deleteAhead: step(deleteAhead),
    deleteBehind: step(deleteBehind),
    revert: step((run) => run.keys.forEach((index) => edits.delete(index))),
    undo: () => travel(past, future),
    redo: () => travel(future, past),
  };
}

/** As in HGVS, but numbered from the start of this sequence. */
export function nameRun(bases, { start, end, text }) {
  const inserted = text.length > 12 ? `N[${text.length}]` : text;
  if (start === end) return `${start}_${start + 1}ins${inserted}`;
  if (end - start === 1 && text.length === 1) return `${end}${bases[start]}>${text}`;
  const place = end - start > 1 ? `${start + 1}_${end}` : end;
  return text ? `${place}delins${inserted}` : `${place}del`;
}
