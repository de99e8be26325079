/** What each drill starts from, and how many rows it still asks for. */

import { EMPTY_STACK, GARBAGE, HEIGHT, rise, WIDTH } from "../rules/stack.js";

const SPRINT_ROWS = 40;
const DIG_ROWS = 10;

/**
 * @typedef {object} Drill
 * @property {(seed: import("../rules/seed.js").Seed) => readonly string[]} rows
 * @property {(player: import("../rules/player.js").Player) => number} left
 */

/** @type {Record<string, Drill>} */
export const DRILLS = {
  sprint: { rows: () => [], left: ({ rows }) => Math.max(0, SPRINT_ROWS - rows) },
  dig: {
    rows: garbageRows,
    left: ({ stack }) => stack.filter((row) => row.includes(GARBAGE)).length,
  },
};

/**
 * No hole is above another, so every run has as much to dig.
 * @param {import("../rules/seed.js").Seed} seed
 */
function garbageRows(seed) {
  let stack = EMPTY_STACK;
  let hole = seed.hole(0);
  for (let row = 0; row < DIG_ROWS; row++) {
    stack = rise(stack, 1, hole).stack;
    hole = (hole + 1 + Number(seed.draw(`dig:${row}`) % BigInt(WIDTH - 1))) % WIDTH;
  }
  return stack.slice(HEIGHT - DIG_ROWS);
}
