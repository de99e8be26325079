/** Game times as links carry them. */

/** @param {number} ms */
export function fragmentFor(ms) {
  return `#t=${Math.floor(ms) / 1000}`;
}

/**
 * The time that a link's `#t=SECONDS` names, if it names one.
 * @param {string} fragment
 */
export function timeInFragment(fragment) {
  const found = /^#t=(\d+(?:\.\d+)?)$/.exec(fragment);
  return found && Math.round(Number(found[1]) * 1000);
}
