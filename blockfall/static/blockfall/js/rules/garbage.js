/** Attacks, and the batches of garbage that they send and cancel. */

/**
 * Garbage on its way: the `n`-th batch (from 0) sent to its player, at time `t`.
 * @typedef {Readonly<{n: number, lines: number, hole: number, t: number}>} Batch
 */

export const FOUR = 4;
export const ATTACK = [0, 0, 1, 2, 4]; // By the number of rows cleared.
export const FOUR_AFTER_FOUR_ATTACK = 5;

/**
 * @param {number} cleared
 * @param {boolean} afterFour
 */
export function attack(cleared, afterFour) {
  return cleared === FOUR && afterFour ? FOUR_AFTER_FOUR_ATTACK : ATTACK[cleared];
}

/**
 * Spend `lines` on the oldest batches. Gives the batches and the lines that are left.
 * @param {readonly Batch[]} incoming
 * @param {number} lines
 * @returns {{incoming: Batch[], lines: number}}
 */
export function cancel(incoming, lines) {
  const kept = [];
  let left = lines;
  for (const batch of incoming) {
    const spent = Math.min(left, batch.lines);
    left -= spent;
    if (spent < batch.lines) kept.push({ ...batch, lines: batch.lines - spent });
  }
  return { incoming: kept, lines: left };
}

/** @param {readonly Batch[]} batches */
export function totalLines(batches) {
  return batches.reduce((sum, batch) => sum + batch.lines, 0);
}
