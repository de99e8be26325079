/** TETR.IO's handling, as settings of ours. Its times are frames, 60 to the second. */

export const FRAME_MS = 1000 / 60;

/** What is taken for each of its numbers: its own range, or more where we have room. */
export const TETRIO_RANGES = { arr: [0, 12], das: [0, 30], dcd: [0, 20], sdf: [1, 41] };

/** It shows this soft drop factor as ∞. */
const INSTANT_SDF = 41;

export class HandlingError extends Error {
  /** @param {keyof typeof TETRIO_RANGES} field */
  constructor(field) {
    super(`${field} must be a number from ${TETRIO_RANGES[field].join(" to ")}.`);
    this.field = field;
  }
}

/**
 * @param {Record<string, unknown>} handling The `handling` of an exported config or of a replay.
 * @returns {Required<import("../game/repeat.js").Handling>}
 * @throws {HandlingError}
 */
export function fromTetrio({ arr, das, dcd = 0, sdf, cancel = false, may20g = true }) {
  const times = {
    arr: Math.round(readNumber("arr", arr) * FRAME_MS),
    das: Math.round(readNumber("das", das) * FRAME_MS),
    repeatPause: Math.round(readNumber("dcd", dcd) * FRAME_MS),
  };
  const factor = /^\s*(∞|inf)/i.test(String(sdf)) ? INSTANT_SDF : readNumber("sdf", sdf);
  return {
    ...times,
    softDrop: Math.round(factor) % INSTANT_SDF,
    dasCancel: cancel === true,
    softDropFirst: may20g === true,
    likeTetrio: true,
  };
}

/**
 * Its files hold some numbers as text, and its screen writes them as "2F" and "6X".
 * @param {keyof typeof TETRIO_RANGES} field
 * @param {unknown} value
 */
function readNumber(field, value) {
  const [, digits = "none"] = /^(\d{0,3}[.,]?\d{1,20}) ?[fx×]?$/i.exec(String(value).trim()) ?? [];
  const number = Number(digits.replace(",", "."));
  const [least, most] = TETRIO_RANGES[field];
  if (!(number >= least && number <= most)) throw new HandlingError(field);
  return number;
}
