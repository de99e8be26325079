import { LANGUAGE } from "./language.js";

/**
 * A moment in the reader's own time zone, which is named.
 * @param {string} iso
 * @param {boolean} [isShort] With the day of the week in place of this year.
 */
export function localTime(iso, isShort = false) {
  const moment = new Date(iso);
  const isNear = isShort && moment.getFullYear() === new Date().getFullYear();
  return moment.toLocaleString(LANGUAGE, {
    ...(isNear ? { weekday: "short" } : { year: "numeric" }),
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}

/**
 * The server does not know the reader's time zone, so it writes its own, and this replaces it.
 * @param {ParentNode} root
 */
export function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[data-local]")) {
    const isShort = time.getAttribute("data-local") === "short";
    time.textContent = localTime(time.getAttribute("datetime") ?? "", isShort);
  }
}
