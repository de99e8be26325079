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
  return parse(decode(content));
}

/**
 * `TextDecoder` has to be told the encoding, so it is told what Python's `json` would find.
 * @param {Uint8Array} content
 */
export function decode(content) {
  const start = String.fromCharCode(...content.subarray(0, 4));
  if (/^(\0\0|\xff\xfe\0\0|[^\0]\0\0\0)/.test(start)) return decodeUtf32(content);
  if (/^(\xfe\xff|\0)/.test(start)) return new TextDecoder("utf-16be").decode(content);
  return new TextDecoder(/^(\xff\xfe|[^\0]\0)/.test(start) ? "utf-16le" : "utf-8").decode(content);
}

/**
 * The one encoding of JSON that `TextDecoder` lacks.
 * @param {Uint8Array} content
 */
function decodeUtf32(content) {
  const view = new DataView(content.buffer, content.byteOffset, content.byteLength);
  let text = "";
  for (let at = 0; at < content.length; at += 4) {
    const point = at + 4 <= content.length ? view.getUint32(at, content[0] !== 0) : Infinity;
    text += point <= 0x10ffff ? String.fromCodePoint(point) : "\ufffd";
  }
  return text;
}

/**
 * @param {string} padded
 * @returns {unknown}
 */
export function parse(padded) {
  const text = strip(padded);
  try {
    return JSON.parse(text);
  } catch {
    throw new MalformedError(diagnose(text));
  }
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
