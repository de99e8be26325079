/** Tells screen readers what the picture shows. */

const LINES_KEPT = 4;

/**
 * Each message is a new line, so that the same words twice are read twice.
 * @param {HTMLElement} log An element with `role="log"`.
 * @param {string} text
 */
export function announce(log, text) {
  log.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (log.childElementCount > LINES_KEPT) log.firstElementChild?.remove();
}
