/** The figures behind a replay's chart. */

import { totalLines } from "../rules/garbage.js";
import { isFinished } from "../rules/player.js";
import { GARBAGE, height } from "../rules/stack.js";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200];
const MOST_TICKS = 6;

/**
 * A seat's rows at the start and after each event: all, garbage among them, and still incoming.
 * @param {import("./timeline.js").Timeline} timeline
 * @param {number} seat
 */
export function heights({ games }, seat) {
  return games.map(({ t, players }) => {
    const { stack, incoming } = players[seat];
    const garbage = stack.filter((row) => row.includes(GARBAGE)).length;
    const threat = isFinished(players[seat]) ? 0 : totalLines(incoming);
    return { t, height: height(stack), garbage, incoming: threat };
  });
}

/**
 * When the clock dropped a piece of the seat's.
 * @param {import("./timeline.js").Timeline} timeline
 * @param {number} seat
 */
export function dropTimes({ events }, seat) {
  return events.filter((event) => event.type === "drop" && event.seat === seat).map(({ t }) => t);
}

/**
 * Round times to label, few enough for a phone and clear of the right edge.
 * @param {number} duration
 */
export function tickTimes(duration) {
  const seconds = TICK_SECONDS.find((step) => step * 1000 * MOST_TICKS >= duration);
  const step = seconds ? seconds * 1000 : duration;
  return Array.from({ length: Math.ceil((duration * 0.9) / step) }, (_, i) => i * step);
}
