/** How a piece moves, and so which placements are legal. */

import { spawnPose, TURNS } from "./pieces.js";
import { fits, HEIGHT } from "./stack.js";

/** @typedef {import("./pieces.js").Piece} Piece */
/** @typedef {import("./pieces.js").Pose} Pose */
/** @typedef {import("./stack.js").Stack} Stack */

export const NUDGES = [0, -1, 1, -2, 2];
export const CLOCKWISE = 1;
export const ANTICLOCKWISE = -1;

/**
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 * @param {number} dx
 * @param {number} dy
 * @returns {Pose | null}
 */
export function shift(stack, piece, pose, dx, dy) {
  const moved = { x: pose.x + dx, y: pose.y + dy, r: pose.r };
  return fits(stack, piece, moved) ? moved : null;
}

/**
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 * @param {number} direction `CLOCKWISE` or `ANTICLOCKWISE`.
 * @returns {Pose | null}
 */
export function turn(stack, piece, pose, direction) {
  const r = (pose.r + direction + TURNS.length) % TURNS.length;
  for (const nudge of NUDGES) {
    const turned = { x: pose.x + nudge, y: pose.y, r };
    if (fits(stack, piece, turned)) return turned;
  }
  return null;
}

/**
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 */
export function isReachable(stack, piece, pose) {
  return reachable(stack, piece).some(
    ({ x, y, r }) => x === pose.x && y === pose.y && r === pose.r,
  );
}

/**
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 */
export function isLegalPlacement(stack, piece, pose) {
  return !shift(stack, piece, pose, 0, 1) && isReachable(stack, piece, pose);
}

/**
 * @param {Stack} stack
 * @param {Piece} piece
 */
export function legalPlacements(stack, piece) {
  return reachable(stack, piece).filter((pose) => !shift(stack, piece, pose, 0, 1));
}

/**
 * Every pose that some series of moves leads to, breadth first.
 * @param {Stack} stack
 * @param {Piece} piece
 */
function reachable(stack, piece) {
  /** @type {Map<number, Pose>} */
  const found = new Map();
  /** @param {Pose | null} pose */
  const reach = (pose) => {
    if (pose) found.set((pose.x * HEIGHT + pose.y) * TURNS.length + pose.r, pose);
  };
  reach(shift(stack, piece, spawnPose(piece), 0, 0));
  // A map is walked in order of first insertion, late additions included: it is its own queue.
  for (const pose of found.values()) {
    reach(shift(stack, piece, pose, -1, 0));
    reach(shift(stack, piece, pose, 1, 0));
    reach(shift(stack, piece, pose, 0, 1));
    reach(turn(stack, piece, pose, CLOCKWISE));
    reach(turn(stack, piece, pose, ANTICLOCKWISE));
  }
  return [...found.values()];
}
