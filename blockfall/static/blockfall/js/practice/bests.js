/** Best times: a member's are kept with the account, and a visitor's in the browser. */

import { recall, remember } from "../input/settings.js";
import { post } from "./requests.js";

/**
 * @param {HTMLElement} root Names the drill and, for a member, their best and where to save it.
 * @returns {number} In milliseconds; Infinity while there is none.
 */
export function bestTime(root) {
  const { drill, best, saveUrl } = root.dataset;
  const ms = saveUrl ? Number(best) : recall(`blockfall.best-${drill}`);
  return Number.isSafeInteger(ms) && ms > 0 ? ms : Infinity;
}

/**
 * @param {HTMLElement} root
 * @param {number} ms
 * @returns {Promise<boolean>} Whether it was kept.
 */
export async function keepBestTime(root, ms) {
  const { drill, saveUrl, token = "" } = root.dataset;
  if (!saveUrl) return remember(`blockfall.best-${drill}`, Math.min(ms, bestTime(root)));
  const { answer } = await post(saveUrl, token, { ms });
  if (answer) root.dataset.best = String(answer.ms);
  return Boolean(answer);
}
