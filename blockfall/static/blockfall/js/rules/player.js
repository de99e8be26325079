/**
 * One side of a game. These steps trust their arguments: whoever calls them judges first.
 *
 * A live client has no seed, so the steps take `next`, the coming pieces, and give back those that
 * are left. When `next` has run dry, the player is still playing but has no `piece`.
 */

import { attack, cancel, FOUR } from "./garbage.js";
import { spawnPose } from "./pieces.js";
import { clear, EMPTY_STACK, fill, fits, rise } from "./stack.js";
import { budgetMs, GRACE_MS, level, OVERDUE_MS, PIECE_LIMIT } from "./timing.js";

/** @typedef {import("./garbage.js").Batch} Batch */
/** @typedef {import("./pieces.js").Piece} Piece */
/** @typedef {import("./pieces.js").Pose} Pose */
/** @typedef {import("./stack.js").Stack} Stack */

/**
 * A player as the game socket sends one.
 * @typedef {Readonly<{
 *   stack: Stack,
 *   piece: Piece | null,
 *   pose: (Pose & {t: number}) | null,
 *   appeared_at: number,
 *   hold: Piece | null,
 *   hold_used: boolean,
 *   pieces: number,
 *   rows: number,
 *   sent: number,
 *   keys: number,
 *   after_four: boolean,
 *   incoming: readonly Batch[],
 *   received: number,
 *   seen: number,
 *   out_at: number | null,
 * }>} Player
 */

/** @typedef {{player: Player, next: readonly Piece[]}} Step */

/**
 * @typedef {object} Effects What a lock did.
 * @property {Stack} filled The stack with the piece in it, before anything vanished or rose.
 * @property {number[]} cleared The `y` in `filled` of each row that vanished.
 * @property {number} cancelled Incoming lines that the attack cancelled.
 * @property {number} sent What was left of the attack: a batch for the other player.
 * @property {Batch[]} risen
 */

export const PREVIEW_SHOWN = 5;
export const PREVIEW_TOLD = 8;

/**
 * @param {Piece | null} piece The first of the sequence.
 * @returns {Player}
 */
export function newPlayer(piece) {
  return {
    stack: EMPTY_STACK,
    piece,
    pose: null,
    appeared_at: 0,
    hold: null,
    hold_used: false,
    pieces: 0,
    rows: 0,
    sent: 0,
    keys: 0,
    after_four: false,
    incoming: [],
    received: 0,
    seen: 0,
    out_at: null,
  };
}

/** @param {Player} player */
export function isFinished(player) {
  return player.pieces >= PIECE_LIMIT;
}

/** @param {Player} player */
export function isPlaying(player) {
  return player.out_at === null && !isFinished(player);
}

/** @param {Player} player */
export function deadline(player) {
  return player.appeared_at + budgetMs(level(player.pieces)) + GRACE_MS;
}

/**
 * A number for the falling piece that changes with every lock and every hold.
 * @param {Player} player
 */
export function appearance(player) {
  return 2 * player.pieces + Number(player.hold_used);
}

/**
 * How many batches a lock at `t` has seen, whatever it claims.
 * @param {Player} player
 * @param {readonly number[]} batchTimes Of every batch ever sent to the player.
 * @param {number} t
 */
export function leastSeen(player, batchTimes, t) {
  return Math.max(player.seen, batchTimes.filter((sentAt) => sentAt <= t - OVERDUE_MS).length);
}

/**
 * @param {Player} player
 * @param {Batch} batch
 * @returns {Player}
 */
export function receive(player, batch) {
  return { ...player, incoming: [...player.incoming, batch], received: player.received + 1 };
}

/**
 * @param {Player} player
 * @param {readonly Piece[]} next
 * @param {number} t
 * @returns {Step}
 */
export function swapHold(player, next, t) {
  const swapped = { ...player, hold: player.piece, hold_used: true };
  return bringOut(swapped, player.hold ? [player.hold, ...next] : next, t);
}

/**
 * @param {Player} player
 * @param {readonly Piece[]} next
 * @param {{t: number, piece: Piece, pose: Pose, seen: number, keys: number}} placement
 * @returns {Step & Effects}
 */
export function lock(player, next, { t, piece, pose, seen, keys }) {
  const filled = fill(player.stack, piece, pose);
  let { stack, cleared } = clear(filled);
  const lines = attack(cleared.length, player.after_four);
  const { incoming, lines: sent } = cancel(player.incoming, lines);
  const pieces = player.pieces + 1;
  const risen = pieces === PIECE_LIMIT ? [] : incoming.filter((batch) => batch.n < seen);
  let overflowed = false;
  for (const batch of risen) {
    const raised = rise(stack, batch.lines, batch.hole);
    stack = raised.stack;
    overflowed ||= raised.spilt;
  }
  const locked = {
    ...player,
    stack,
    piece: null,
    pose: null,
    hold_used: false,
    pieces,
    rows: player.rows + cleared.length,
    sent: player.sent + sent,
    keys: player.keys + keys,
    after_four: cleared.length ? cleared.length === FOUR : player.after_four,
    incoming: incoming.slice(risen.length),
    seen,
    out_at: overflowed ? t : null,
  };
  const step = isPlaying(locked) ? bringOut(locked, next, t) : { player: locked, next };
  return { ...step, filled, cleared, cancelled: lines - sent, sent, risen };
}

/**
 * @param {Player} player
 * @param {readonly Piece[]} coming
 * @param {number} t
 * @returns {Step}
 */
function bringOut(player, coming, t) {
  const piece = coming.at(0) ?? null;
  const blocked = piece && !fits(player.stack, piece, spawnPose(piece));
  return {
    player: { ...player, piece, pose: null, appeared_at: t, out_at: blocked ? t : null },
    next: coming.slice(1),
  };
}
