import { LANGUAGE } from "./language.js";

/**
 * A moment in the reader's own time zone, which is named.
 * @param {string} iso
 */
export function localTime(iso) {
  return new Date(iso).toLocaleString(LANGUAGE, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}
