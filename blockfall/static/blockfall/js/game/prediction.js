/** One's own side as it will be, once the server has judged the moves that are still on the wire. */

import { isPlaying, lock, swapHold } from "../rules/player.js";
import { checksum } from "../rules/stack.js";

/** @typedef {import("../rules/pieces.js").Piece} Piece */
/** @typedef {import("../rules/pieces.js").Pose} Pose */
/** @typedef {import("../rules/player.js").Player} Player */
/** @typedef {import("../rules/player.js").Step} Side */

/** @typedef {{type: "hold", n: number, stack: number}} Hold */
/** @typedef {Pose & {type: "place", n: number, stack: number, piece: Piece, keys: number, seen: number}} Place */
/** @typedef {{message: Hold | Place, t: number}} Move A message, and the game time it was made. */

/**
 * The keys by which a message names the piece and the stack that it is about.
 * @param {Player} player
 */
export function about(player) {
  return { n: player.pieces, stack: checksum(player.stack) };
}

/**
 * Play `moves` over the confirmed side with the server's own checks. Those that fail them have
 * been confirmed already, or will be refused.
 * @param {Side} confirmed
 * @param {readonly Move[]} moves
 * @returns {{side: Side, moves: Move[]}} The outcome, and the moves that still stand.
 */
export function predict(confirmed, moves) {
  let side = confirmed;
  const standing = [];
  for (const move of moves) {
    if (!applies(side.player, move.message)) continue;
    side = play(side, move);
    standing.push(move);
  }
  return { side, moves: standing };
}

/**
 * Whether the piece that was falling on `before` is still the one to play, on the same stack.
 * @param {Player} before
 * @param {Player} after
 */
export function carriesOn(before, after) {
  return (
    before.pieces === after.pieces &&
    before.hold_used === after.hold_used &&
    (before.piece === null || before.piece === after.piece) &&
    before.stack.every((row, y) => row === after.stack[y])
  );
}

/**
 * @param {Player} player
 * @param {Hold | Place} message
 */
function applies(player, message) {
  if (!isPlaying(player) || message.n !== player.pieces) return false;
  if (message.type === "hold" ? player.hold_used : message.piece !== player.piece) return false;
  return message.stack === checksum(player.stack);
}

/**
 * @param {Side} side
 * @param {Move} move
 * @returns {Side}
 */
function play({ player, next }, { message, t }) {
  if (message.type === "hold") return swapHold(player, next, t);
  return lock(player, next, { ...message, t, pose: message });
}
