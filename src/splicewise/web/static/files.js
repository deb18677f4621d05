// Turns the files that a user chooses or drops into one text.

import { Problem, call } from "./api.js";
import { count } from "./text.js";

const NAMED = /^\s*(>|LOCUS |ID {3})/m;

export const tooLarge = ({ max_bases }) =>
  `This is too large: the limit is ${count(max_bases)} bases or residues. Try the command line.`;

/** Among several files, one that holds a bare sequence gives it the file's name. */
export async function readFiles(files, settings) {
  let joined = "";
  for (const file of files) {
    const text = await readFile(file, settings).catch((error) => {
      const why = error instanceof Problem ? error.message : "it cannot be opened";
      throw new Problem(`${file.name} was not read: ${why[0].toLowerCase()}${why.slice(1)}`);
    });
    if (files.length === 1) return text;
    const header = NAMED.test(text) ? "" : `>${file.name.replace(/\s/g, "_")}\n\n`;
    joined += `${header}${text.trimEnd()}\n`;
    if (joined.length > settings.max_bytes) throw new Problem(tooLarge(settings));
  }
  return joined;
}

/** The server unpacks whatever is not plain text, as the command line would. */
async function readFile(file, settings) {
  if (file.size > settings.max_bytes) throw new Problem(tooLarge(settings));
  let text = await read(file, "readAsText");
  if (/[\0\ufffd]/.test(text)) {
    const content = (await read(file, "readAsDataURL")).split(",").at(-1);
    ({ text } = await call("unpack", { content }));
  }
  if (!text.trim()) throw new Problem("it is empty");
  return text;
}

const read = (file, method) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = reject;
    reader[method](file);
  });
