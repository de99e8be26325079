/** The best score, which stays in the browser. */

import { recall, remember } from "../input/settings.js";

const STORAGE_KEY = "blockfall.solo-best";

/**
 * Keep `score` if it beats the stored one, which another tab may have raised meanwhile.
 * @param {number} score
 * @returns {number} The better of the two.
 */
export function keepBest(score) {
  const stored = recall(STORAGE_KEY);
  const best = Number.isSafeInteger(stored) ? stored : 0;
  if (score > best) remember(STORAGE_KEY, score);
  return Math.max(score, best);
}
