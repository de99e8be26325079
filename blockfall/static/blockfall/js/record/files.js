/** Gets the JSON out of a file as people really save it, or says what kind of file it is. */

import { MalformedError } from "./problems.js";
import { FORMAT } from "./reading.js";

export const MAX_BYTES = 1024 * 1024;

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;
// What editors and shells leave around a text: space, byte order marks, NUL and Ctrl-Z.
const PADDING = " \t\r\n\ufeff\x00\x1a";

/**
 * The JSON in a file, in any Unicode encoding, with or without a byte order mark.
 * @param {Uint8Array} content
 * @returns {unknown}
 */
export function readFile(content) {
  if (content.length > MAX_BYTES) throw new MalformedError("too_large");
  const text = strip(decode(content));
  try {
    return JSON.parse(text);
  } catch {
    throw new MalformedError(diagnose(text));
  }
}

/** @param {Uint8Array} content */
function decode(content) {
  // A record starts with ASCII or a byte order mark, so the zeros at its start tell the encoding.
  const [a, b, c, d] = content;
  if (a === 0 && b === 0) return decodeUtf32(content, false);
  if (c === 0 && d === 0) return decodeUtf32(content, true);
  if (a === 0 || (a === 0xfe && b === 0xff)) return new TextDecoder("utf-16be").decode(content);
  if (b === 0 || (a === 0xff && b === 0xfe)) return new TextDecoder("utf-16le").decode(content);
  // Only names can hold anything but ASCII, so a legacy encoding changes no verdict.
  return new TextDecoder().decode(content);
}

/**
 * @param {Uint8Array} content
 * @param {boolean} littleEndian
 */
function decodeUtf32(content, littleEndian) {
  const view = new DataView(content.buffer, content.byteOffset, content.byteLength);
  let text = "";
  for (let at = 0; at < content.length; at += 4) {
    const point = at + 4 <= content.length ? view.getUint32(at, littleEndian) : Infinity;
    text += point <= 0x10ffff ? String.fromCodePoint(point) : "\ufffd";
  }
  return text;
}

/** @param {string} text */
function strip(text) {
  let [start, end] = [0, text.length];
  while (start < end && PADDING.includes(text[start])) start++;
  while (start < end && PADDING.includes(text[end - 1])) end--;
  return text.slice(start, end);
}

/**
 * Why a text does not parse.
 * @param {string} text
 * @returns {import("./problems.js").Problem}
 */
function diagnose(text) {
  if (!text) return "empty";
  if (/^<(!doctype )?html/i.test(text)) return "web_page";
  if (!/^(\[[ \t\r\n]*)?\{/.test(text))
    return text.includes(`"${FORMAT}"`) ? "text_before" : "not_json";
  const structure = text.replace(STRING, "");
  if (structure.split(/[{[]/).length > structure.split(/[}\]]/).length) return "cut_off";
  return /\}\r?\n\{[ \t\r\n]*"format"/.test(text) ? "several_records" : "bad_json";
}
