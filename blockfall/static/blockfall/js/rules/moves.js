/** How a piece moves, and so which placements are legal. */

import { spawnPose, TURNS } from "./pieces.js";
import { fits, HEIGHT, height, landing } from "./stack.js";

/** @typedef {import("./pieces.js").Piece} Piece */
/** @typedef {import("./pieces.js").Pose} Pose */
/** @typedef {import("./stack.js").Stack} Stack */
/** @typedef {{pose: Pose, from: Way | null}} Way */

export const NUDGES = [0, -1, 1, -2, 2];
export const CLOCKWISE = 1;
export const ANTICLOCKWISE = -1;

const LARGEST_BOX = 4;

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
  if (!fits(stack, piece, pose)) return false;
  // With room to turn and slide along the top, anything under open sky needs no search.
  const topIsOpen = height(stack) <= HEIGHT - LARGEST_BOX;
  if (topIsOpen && landing(stack, piece, { ...pose, y: 0 }).y >= pose.y) return true;
  return search(stack, piece).has(keyOf(pose));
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
  const poses = Array.from(search(stack, piece).values(), (way) => way.pose);
  return poses.filter((pose) => !shift(stack, piece, pose, 0, 1));
}

/**
 * The poses on a way from where the piece appears to a reachable pose, both included.
 * It turns and slides as high up as it can, as a player would.
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 */
export function route(stack, piece, pose) {
  const poses = [];
  for (let way = search(stack, piece).get(keyOf(pose)) ?? null; way; way = way.from) {
    poses.unshift(way.pose);
  }
  return poses;
}

/**
 * The way to every pose that some series of moves leads to, a row at a time.
 * @param {Stack} stack
 * @param {Piece} piece
 */
function search(stack, piece) {
  /** @type {Map<number, Way>} */
  const ways = new Map();
  /** @type {Way[][]} */
  const rows = Array.from({ length: HEIGHT }, () => []);
  /** @type {(pose: Pose | null, from: Way | null) => void} */
  const reach = (pose, from) => {
    if (!pose || ways.has(keyOf(pose))) return;
    const way = { pose, from };
    ways.set(keyOf(pose), way);
    rows[pose.y].push(way);
  };
  reach(shift(stack, piece, spawnPose(piece), 0, 0), null);
  for (const row of rows) {
    // The row grows while it is walked: it is its own queue.
    for (const way of row) {
      reach(turn(stack, piece, way.pose, CLOCKWISE), way);
      reach(turn(stack, piece, way.pose, ANTICLOCKWISE), way);
      reach(shift(stack, piece, way.pose, -1, 0), way);
      reach(shift(stack, piece, way.pose, 1, 0), way);
      reach(shift(stack, piece, way.pose, 0, 1), way);
    }
  }
  return ways;
}

/** @param {Pose} pose One that fits. */
function keyOf({ x, y, r }) {
  return (x * HEIGHT + y) * TURNS.length + r;
}
