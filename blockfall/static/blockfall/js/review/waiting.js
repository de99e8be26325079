/** Keeps blockfall/review/panel.html up to date until its review is done. */

import { part, setText } from "../view/elements.js";

const POLL_MS = 1000;
const TIMEOUT_MS = 15_000;
const UNDER_WAY = ["waiting", "running"];

/**
 * @param {HTMLElement} first
 * @returns {Promise<HTMLElement>} The panel that the page then has.
 */
export async function whenSettled(first) {
  if (!isUnderWay(first)) return first;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const latest = document.hidden ? null : await fetchPanel(first.dataset.url ?? "");
    if (!latest) continue;
    if (!isUnderWay(latest)) {
      first.replaceWith(latest);
      return latest;
    }
    // In place, so that a screen reader hears the status only when it changes.
    first.dataset.state = latest.dataset.state;
    setText(part(first, "review-status"), part(latest, "review-status").textContent);
    const percent = latest.querySelector("progress")?.value ?? 0;
    first.querySelector("progress")?.setAttribute("value", String(percent));
  }
}

/** @param {HTMLElement} panel */
function isUnderWay(panel) {
  return UNDER_WAY.includes(panel.dataset.state ?? "");
}

/** @param {string} url */
async function fetchPanel(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return part(new DOMParser().parseFromString(await response.text(), "text/html"), "review");
  } catch {
    return null; // The site may be restarting, and the review will go on.
  }
}
