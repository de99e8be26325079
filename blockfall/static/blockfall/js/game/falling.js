/** One piece on its way down: where it is, and how long it has left to settle. */

import { shift, turn } from "../rules/moves.js";
import { spawnPose } from "../rules/pieces.js";
import { landing } from "../rules/stack.js";
import { SETTLE_MS, SETTLE_RESTARTS } from "../rules/timing.js";

/** @typedef {import("../rules/pieces.js").Piece} Piece */
/** @typedef {import("../rules/pieces.js").Pose} Pose */
/** @typedef {import("../rules/stack.js").Stack} Stack */

/**
 * @typedef {object} Appearance
 * @property {Stack} stack
 * @property {Piece} piece It must fit.
 * @property {number} rowMs
 * @property {Pose} [pose] For a piece that is taken up midway.
 * @property {number} [dropAt] When its time budget runs out.
 * @property {boolean} [waits] It neither falls nor locks until it is told to.
 */

export class Falling {
  softRows = 0;
  isResting = false;
  /** Infinity until the piece lands on its present row. */
  settlesAt = Infinity;
  #restarts = 0;

  /**
   * @param {Appearance} appearance
   * @param {number} t
   */
  constructor(
    { stack, piece, rowMs, pose = spawnPose(piece), dropAt = Infinity, waits = false },
    t,
  ) {
    this.stack = stack;
    this.piece = piece;
    this.rowMs = rowMs;
    this.pose = pose;
    this.dropAt = dropAt;
    this.waits = waits;
    /** When it last came down a row, or left the ground. */
    this.fellAt = t;
    this.#arrive(pose, t);
  }

  get ghost() {
    return landing(this.stack, this.piece, this.pose);
  }

  /**
   * @param {number} direction
   * @param {number} t
   */
  shift(direction, t) {
    return this.#move(shift(this.stack, this.piece, this.pose, direction, 0), t);
  }

  /**
   * Make quarter turns, one after the other, as a single move.
   * @param {readonly number[]} directions
   * @param {number} t
   */
  turn(directions, t) {
    let pose = this.pose;
    for (const direction of directions) {
      pose = turn(this.stack, this.piece, pose, direction) ?? pose;
    }
    return this.#move(pose === this.pose ? null : pose, t);
  }

  /**
   * No move lifts a piece, so each row that it falls is a new lowest one.
   * @param {number} t
   */
  fall(t) {
    if (this.isResting) return false;
    this.fellAt = t;
    this.settlesAt = Infinity;
    this.#restarts = 0;
    this.#arrive({ ...this.pose, y: this.pose.y + 1 }, t);
    return true;
  }

  /**
   * @param {Pose | null} pose
   * @param {number} t
   */
  #move(pose, t) {
    if (!pose) return false;
    if (this.isResting) this.fellAt = t;
    if (this.settlesAt < Infinity && this.#restarts < SETTLE_RESTARTS) {
      this.#restarts++;
      this.settlesAt = t + SETTLE_MS;
    }
    this.#arrive(pose, t);
    return true;
  }

  /**
   * @param {Pose} pose
   * @param {number} t
   */
  #arrive(pose, t) {
    this.pose = pose;
    this.isResting = !shift(this.stack, this.piece, pose, 0, 1);
    if (this.isResting && this.settlesAt === Infinity) this.settlesAt = t + SETTLE_MS;
  }
}

/**
 * Where gravity alone takes a piece in `elapsed` milliseconds.
 * @param {Appearance} appearance
 * @param {number} elapsed
 * @returns {Pose}
 */
export function fallenPose({ stack, piece, rowMs, pose = spawnPose(piece) }, elapsed) {
  const y = pose.y + Math.floor(Math.max(0, elapsed) / rowMs);
  return { x: pose.x, y: Math.min(y, landing(stack, piece, pose).y), r: pose.r };
}
