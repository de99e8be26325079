import { DECIMAL_MARK } from "./language.js";

/**
 * `m:ss`, with `decimals` digits of the second. Cut off, never rounded up.
 * @param {number} ms
 * @param {number} [decimals]
 */
export function clockTime(ms, decimals = 0) {
  const whole = Math.floor(ms);
  const seconds = String(Math.floor(whole / 1000) % 60).padStart(2, "0");
  const fraction = String(whole % 1000).padStart(3, "0");
  const time = `${Math.floor(whole / 60_000)}:${seconds}`;
  return decimals ? `${time}${DECIMAL_MARK}${fraction.slice(0, decimals)}` : time;
}
