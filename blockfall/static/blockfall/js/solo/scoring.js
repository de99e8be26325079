/** The solo game's own figures. The duel has other levels, and no points. */

const ROWS_A_LEVEL = 10;
const CLEAR_POINTS = [0, 100, 300, 500, 800];

export const SOFT_DROP_POINTS = 1;
export const HARD_DROP_POINTS = 2;

/** @param {number} rows */
export function levelAfter(rows) {
  return 1 + Math.floor(rows / ROWS_A_LEVEL);
}

/** @param {number} level */
export function soloRowMs(level) {
  return Math.max(70, Math.round(850 * 0.8 ** (level - 1)));
}

/**
 * @param {number} rows
 * @param {number} level The one on which they were cleared, not the one that they lead to.
 */
export function clearPoints(rows, level) {
  return CLEAR_POINTS[rows] * level;
}
