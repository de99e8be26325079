/** Levels, and every span of time in the rules, in milliseconds. */

export const PIECE_LIMIT = 300;
export const PIECES_A_LEVEL = 25;
export const ROW_MS = [700, 560, 448, 358, 287, 229, 184, 147, 117, 94, 75, 70];

export const SETTLE_MS = 500;
export const SETTLE_RESTARTS = 15;
export const LEAST_BUDGET_MS = 4000;
export const GRACE_MS = 2000;
export const OVERDUE_MS = 2000;

export const READY_MS = 60_000;
export const COUNTDOWN_MS = 3000;
export const TOP_OUT_MS = 100;
export const ABANDON_MS = 60_000;

/**
 * The level after `pieces` locks. A finished player stays on the last.
 * @param {number} pieces
 */
export function level(pieces) {
  return Math.min(1 + Math.floor(pieces / PIECES_A_LEVEL), ROW_MS.length);
}

/** @param {number} level */
export function rowMs(level) {
  return ROW_MS[level - 1];
}

/**
 * Time enough to fall the whole stack and settle.
 * @param {number} level
 */
export function budgetMs(level) {
  return Math.max(LEAST_BUDGET_MS, 20 * rowMs(level) + SETTLE_MS);
}
