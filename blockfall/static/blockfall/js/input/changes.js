/** A change to the settings names only what differs: a number, a switch, or one action's keys. */

/** @typedef {Record<string, any>} Changes */

/**
 * @param {Changes} before
 * @param {Changes} after
 * @returns {Changes}
 */
export function changesBetween(before, after) {
  /** @type {Changes} */
  const changes = {};
  for (const [name, value] of Object.entries(after)) {
    if (JSON.stringify(before[name]) === JSON.stringify(value)) continue;
    changes[name] = isBindings(value) ? changesBetween(before[name], value) : value;
  }
  return structuredClone(changes);
}

/**
 * As on the server, a key that is given to one action is taken from any other.
 * @template {Changes} T
 * @param {T} settings
 * @param {Changes} changes
 * @returns {T}
 */
export function withChanges(settings, changes) {
  /** @type {Changes} */
  const changed = { ...settings, ...changes };
  for (const [device, bindings] of Object.entries(changes)) {
    if (!isBindings(bindings)) continue;
    const taken = Object.values(bindings).flat();
    const kept = Object.entries(settings[device] ?? {}).map(([action, bound]) => [
      action,
      bound.filter((/** @type {unknown} */ input) => !taken.includes(input)),
    ]);
    changed[device] = { ...Object.fromEntries(kept), ...bindings };
  }
  return /** @type {T} */ (structuredClone(changed));
}

/** @param {unknown} value */
function isBindings(value) {
  return typeof value === "object" && !Array.isArray(value);
}
